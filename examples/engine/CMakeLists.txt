# It uses nothing of gnomon, so it also builds alone:
#   c++ -std=c++20 -DGL_GLEXT_PROTOTYPES *.cc -lOSMesa -llodepng -o example-engine
if(NOT GNOMON_OSMESA_INCLUDE OR NOT GNOMON_OSMESA_LIBRARY)
  message(STATUS "Leaving out the example engine: it needs OSMesa")
  return()
endif()
add_executable(example-engine dump.cc main.cc multisampling.cc shadows.cc world.cc)
target_compile_features(example-engine PRIVATE cxx_std_20)
target_compile_definitions(example-engine PRIVATE GL_GLEXT_PROTOTYPES)
target_include_directories(example-engine SYSTEM PRIVATE ${GNOMON_OSMESA_INCLUDE})
target_link_libraries(example-engine PRIVATE ${GNOMON_OSMESA_LIBRARY} gnomon::lodepng)
