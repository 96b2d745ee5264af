gnomon_test(settings SOURCES settings_test.cc LIBRARIES gnomon::cases random_frame gnomon::raster)
