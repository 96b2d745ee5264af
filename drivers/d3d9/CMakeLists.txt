if(NOT WIN32)
  return()
endif()

# What needs no Direct3D header.
gnomon_library(d3d9_support
  SOURCES display_lock.cc subpixel_bits.cc vertex_shader.cc
  PUBLIC gnomon::driver_common gnomon::windows)

# The headers of the two versions define the same names, so the rest is compiled once for each.
add_custom_target(legacy_drivers)
foreach(version 8 9)
  gnomon_driver(d3d${version}
    SOURCES adapter.cc buffers.cc fixed_state.cc geometry.cc main.cc surfaces.cc textures.cc
      version${version}.cc window_device.cc
    LIBRARIES gnomon::d3d9_support)
  target_compile_definitions(gnomon-driver-d3d${version} PRIVATE GNOMON_DIRECT3D=${version})
  add_dependencies(legacy_drivers gnomon-driver-d3d${version})
endforeach()
target_sources(gnomon-driver-d3d9 PRIVATE queries9.cc)
