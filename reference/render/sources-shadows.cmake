gnomon_test(shadow_passes SOURCES shadow_passes_test.cc LIBRARIES gnomon::raster gnomon::render)
