gnomon_library(render SOURCES passes.cc render.cc
  PUBLIC gnomon::scene gnomon::shadow PRIVATE gnomon::lighting gnomon::raster fmt::fmt)
gnomon_test(render SOURCES render_test.cc LIBRARIES gnomon::raster gnomon::render)
