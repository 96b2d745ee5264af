if(NOT WIN32)
  pkg_check_modules(osmesa QUIET IMPORTED_TARGET osmesa)
endif()
if(NOT osmesa_FOUND)
  message(STATUS "Leaving out the osmesa driver: it needs OSMesa")
  return()
endif()

# The replayer takes OpenGL's headers, but no library: a context gives it every function.
gnomon_library(gl
  SOURCES fixed_state.cc framebuffer.cc functions.cc geometry.cc gl_device.cc gl_replay.cc
    programs.cc textures.cc
  PUBLIC gnomon::driver_common
  PRIVATE fmt::fmt)
target_include_directories(gnomon_gl SYSTEM PUBLIC ${osmesa_INCLUDE_DIRS})

gnomon_library(osmesa SOURCES osmesa_context.cc
  PUBLIC gnomon::gl
  PRIVATE PkgConfig::osmesa ${CMAKE_DL_LIBS})

gnomon_driver(osmesa SOURCES osmesa_main.cc LIBRARIES gnomon::osmesa)

gnomon_test(gl SOURCES gl_replay_test.cc LIBRARIES gnomon::osmesa LABEL system)
