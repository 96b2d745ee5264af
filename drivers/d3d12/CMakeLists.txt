if(NOT WIN32)
  return()
endif()
# MinGW 10's own d3d12.h ends before render passes. These are only headers, so they serve any target.
find_path(GNOMON_DIRECTX_INCLUDE directx/d3dx12.h PATHS /usr/include /usr/local/include
  NO_CMAKE_FIND_ROOT_PATH)
if(NOT GNOMON_DIRECTX_INCLUDE)
  message(STATUS "Leaving out the d3d12 driver: it needs Microsoft's DirectX-Headers")
  return()
endif()

add_library(directx_headers INTERFACE)
target_include_directories(directx_headers SYSTEM INTERFACE
  ${GNOMON_DIRECTX_INCLUDE}/directx ${GNOMON_DIRECTX_INCLUDE}/dxguids)
target_compile_definitions(directx_headers INTERFACE __REQUIRED_RPCNDR_H_VERSION__=475)  # MinGW's.

gnomon_driver(d3d12
  SOURCES geometry.cc gpu.cc image.cc image_copies.cc library.cc main.cc output.cc pipelines.cc
    profile.cc render_pass.cc shader_views.cc surfaces.cc swap_chain.cc timestamps.cc
  LIBRARIES directx_headers gnomon::dxgi)

# For the tests of --dll-dir and of render passes.
add_library(render_pass_dll MODULE EXCLUDE_FROM_ALL render_pass_dll.cc)
set_target_properties(render_pass_dll PROPERTIES PREFIX "" OUTPUT_NAME d3d12
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/forwarding)
target_link_libraries(render_pass_dll PRIVATE directx_headers gnomon_options)
