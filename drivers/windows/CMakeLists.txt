if(NOT WIN32)
  return()
endif()

gnomon_library(windows SOURCES system.cc window.cc wined3d.cc PRIVATE fmt::fmt)
target_compile_definitions(gnomon_windows PUBLIC NOMINMAX)

# For the tests of --dll-dir.
add_library(forwarding_dll MODULE EXCLUDE_FROM_ALL forwarding_dll.cc)
set_target_properties(forwarding_dll PROPERTIES PREFIX "" OUTPUT_NAME d3d9
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/forwarding)
target_link_libraries(forwarding_dll PRIVATE gnomon_options)
