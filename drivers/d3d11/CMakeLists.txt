if(NOT WIN32)
  return()
endif()

gnomon_driver(d3d11
  SOURCES adapter.cc fixed_state.cc geometry.cc gpu.cc main.cc profile.cc programs.cc
    surface_texture.cc surfaces.cc textures.cc timestamps.cc
  LIBRARIES gnomon::dxgi)
