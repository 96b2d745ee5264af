# Libraries are sought by CMake itself: in a cross build, pkg-config would give the build machine's.
if(NOT WIN32)
  find_path(GNOMON_GL_INCLUDE GL/glext.h)
  if(NOT GNOMON_GL_INCLUDE)
    message(STATUS "Leaving out the osmesa, gl and gles drivers: they need OpenGL's headers")
    return()
  endif()
endif()

# The back end takes OpenGL's headers, but no library: a context gives it every function.
gnomon_library(gl
  SOURCES features.cc fixed_state.cc framebuffer.cc functions.cc geometry.cc gl_backend.cc
    gl_device.cc objects.cc probe.cc programs.cc readback.cc sample_reader.cc session.cc
    shader_source.cc storage.cc surfaces.cc textures.cc
    record/c_checks.cc record/c_program.cc record/c_text.cc record/plain_glsl.cc record/recorder.cc
    record/transcript.cc
  PUBLIC gnomon::driver_common
  PRIVATE fmt::fmt)

if(WIN32)
  target_link_libraries(gnomon_gl PUBLIC gnomon::windows)
  gnomon_driver(wgl SOURCES wgl_main.cc LIBRARIES gnomon::gl gdi32)
  return()
endif()

target_include_directories(gnomon_gl SYSTEM PUBLIC ${GNOMON_GL_INCLUDE})
gnomon_library(gl_posix SOURCES mesa_renderer.cc shared_object.cc
  PUBLIC gnomon::gl ${CMAKE_DL_LIBS}
  PRIVATE fmt::fmt)

find_path(GNOMON_OSMESA_INCLUDE GL/osmesa.h)
find_library(GNOMON_OSMESA_LIBRARY OSMesa)
if(GNOMON_OSMESA_INCLUDE AND GNOMON_OSMESA_LIBRARY)
  gnomon_library(osmesa SOURCES osmesa_context.cc
    PUBLIC gnomon::gl_posix
    PRIVATE ${GNOMON_OSMESA_LIBRARY})
  target_include_directories(gnomon_osmesa SYSTEM PRIVATE ${GNOMON_OSMESA_INCLUDE})
  gnomon_driver(osmesa SOURCES osmesa_main.cc LIBRARIES gnomon::osmesa)
else()
  message(STATUS "Leaving out the osmesa driver: it needs OSMesa")
endif()

find_path(GNOMON_EGL_INCLUDE EGL/eglext.h)
find_library(GNOMON_EGL_LIBRARY EGL)
find_path(GNOMON_X11_INCLUDE X11/Xutil.h)
if(GNOMON_EGL_INCLUDE AND GNOMON_EGL_LIBRARY AND GNOMON_X11_INCLUDE)
  # A library of its own, so that Xlib's macros reach no other file of a unity build.
  gnomon_library(x11 SOURCES x11_window.cc PRIVATE gnomon::driver_common ${CMAKE_DL_LIBS})
  target_include_directories(gnomon_x11 SYSTEM PRIVATE ${GNOMON_X11_INCLUDE})
  gnomon_library(egl SOURCES egl_context.cc egl_device.cc
    PUBLIC gnomon::gl_posix
    PRIVATE gnomon::x11 fmt::fmt ${GNOMON_EGL_LIBRARY})
  target_include_directories(gnomon_egl SYSTEM PUBLIC ${GNOMON_EGL_INCLUDE})
  target_compile_definitions(gnomon_egl PUBLIC EGL_NO_X11)
  gnomon_driver(gl SOURCES gl_main.cc LIBRARIES gnomon::egl)
  gnomon_driver(gles SOURCES gles_main.cc LIBRARIES gnomon::egl)
  gnomon_test(gl SOURCES egl_device_test.cc features_test.cc gl_replay_test.cc
    LIBRARIES gnomon::egl LABEL system)
else()
  message(STATUS "Leaving out the gl and gles drivers: they need EGL and Xlib's headers")
endif()
