gnomon_library(settings SOURCES settings.cc PUBLIC gnomon::frame PRIVATE fmt::fmt)
gnomon_test(settings SOURCES settings_test.cc LIBRARIES gnomon::settings random_frame gnomon::raster)
