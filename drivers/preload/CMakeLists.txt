# libgnomon-record.so, which `gnomon record` loads into a program. It links none of our libraries.
find_path(GNOMON_GL_INCLUDE GL/glext.h)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT GNOMON_GL_INCLUDE OR NOT TARGET Boost::headers)
  message(STATUS "Leaving out `gnomon record`: it needs Linux, and OpenGL's and Boost's headers")
  return()
endif()

add_library(gnomon-record MODULE bound_buffer.cc buffer_log.cc contexts.cc discard_trial.cc draw_state.cc
  feedback.cc handlers.cc hooks.cc loader.cc own_calls.cc own_program.cc programs.cc readback.cc recorder.cc)
target_include_directories(gnomon-record SYSTEM PRIVATE ${GNOMON_GL_INCLUDE})
target_link_libraries(gnomon-record PRIVATE gnomon_options Boost::headers ${CMAKE_DL_LIBS})
target_link_options(gnomon-record PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-Bsymbolic-functions)
set_target_properties(gnomon-record PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Its dlsym needs a tail call in every build type.
target_compile_options(gnomon-record PRIVATE -O1 -foptimize-sibling-calls)
add_dependencies(drivers gnomon-record)

gnomon_test(buffer_log SOURCES buffer_log.cc buffer_log_test.cc LIBRARIES gnomon::frame)
