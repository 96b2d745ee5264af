# The shaders need nothing of Windows, so they are tested where the tests are built.
gnomon_library(dxbc SOURCES dxbc_assembler.cc dxbc_container.cc shader_code.cc)
if(NOT WIN32)
  gnomon_test(dxbc SOURCES dxbc_test.cc LIBRARIES gnomon::dxbc)
  return()
endif()

gnomon_library(dxgi SOURCES adapter.cc profile.cc transfers.cc
  PUBLIC gnomon::driver_common gnomon::dxbc gnomon::windows
  PRIVATE fmt::fmt)
