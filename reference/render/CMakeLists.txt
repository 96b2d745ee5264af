gnomon_library(render
  SOURCES default_passes.cc depth_sort.cc dynamic_passes.cc overlaps.cc receiver.cc render.cc
    screen_polygon.cc selection.cc shadow_passes.cc surface_passes.cc transparent_layers.cc
  PUBLIC gnomon::lighting gnomon::scene gnomon::shadow PRIVATE gnomon::raster fmt::fmt)
gnomon_test(render SOURCES passes_test.cc render_test.cc LIBRARIES gnomon::raster gnomon::render)
include(sources-shadows.cmake)
include(sources-lights.cmake)
include(sources-materials.cmake)
