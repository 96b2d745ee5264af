target_sources(gnomon_render PRIVATE surface_painter.cc)
gnomon_test(materials SOURCES materials_test.cc LIBRARIES gnomon::raster gnomon::render)
