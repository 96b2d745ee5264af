gnomon_library(render
  SOURCES default_passes.cc dynamic_passes.cc receiver.cc render.cc shadow_passes.cc
    surface_passes.cc
  PUBLIC gnomon::lighting gnomon::scene gnomon::shadow PRIVATE gnomon::raster fmt::fmt)
gnomon_test(render SOURCES render_test.cc LIBRARIES gnomon::raster gnomon::render)
include(sources-shadows.cmake)
include(sources-lights.cmake)
include(sources-materials.cmake)
