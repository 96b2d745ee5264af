# This needs nothing of Windows, so it is tested where the tests are built.
gnomon_library(dll_file SOURCES dll_file.cc PRIVATE fmt::fmt)
if(NOT WIN32)
  gnomon_test(dll_file SOURCES dll_file_test.cc LIBRARIES gnomon::dll_file)
  if(TARGET dll_file_test AND GNOMON_VULKAN_INCLUDE)
    target_sources(dll_file_test PRIVATE vulkan_properties_test.cc)
    target_include_directories(dll_file_test SYSTEM PRIVATE ${GNOMON_VULKAN_INCLUDE})
  endif()
  return()
endif()

gnomon_library(windows
  SOURCES direct3d_identity.cc graphics_library.cc system.cc vulkan_layers.cc
  PRIVATE fmt::fmt gnomon::dll_file)
target_compile_definitions(gnomon_windows PUBLIC NOMINMAX)

# For the tests of --dll-dir.
add_library(forwarding_dll MODULE EXCLUDE_FROM_ALL forwarding_dll.cc)
set_target_properties(forwarding_dll PROPERTIES PREFIX "" OUTPUT_NAME d3d9
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/forwarding)
target_link_libraries(forwarding_dll PRIVATE gnomon_options)
if(TARGET render_pass_dll)
  add_dependencies(forwarding_dll render_pass_dll)
endif()
