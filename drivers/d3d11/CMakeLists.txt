# The shaders need nothing of Windows, so they are tested where the tests are built.
gnomon_library(dxbc SOURCES dxbc_assembler.cc dxbc_container.cc shader_code.cc)
if(NOT WIN32)
  gnomon_test(dxbc SOURCES dxbc_test.cc LIBRARIES gnomon::dxbc)
  return()
endif()

gnomon_driver(d3d11
  SOURCES adapter.cc fixed_state.cc geometry.cc gpu.cc main.cc profile.cc programs.cc
    surface_texture.cc surfaces.cc textures.cc timestamps.cc
  LIBRARIES gnomon::dxbc gnomon::windows)
