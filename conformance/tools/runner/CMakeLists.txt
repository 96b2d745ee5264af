gnomon_test(leaks SOURCES leaks_test.cc LIBRARIES gnomon::tools gnomon::raster)
