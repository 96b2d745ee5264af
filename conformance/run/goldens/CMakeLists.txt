gnomon_library(goldens
  SOURCES golden_folder.cc hash.cc manifest.cc png.cc
  PUBLIC gnomon::frame gnomon::output gnomon::png
  PRIVATE gnomon::protocol gnomon::raster fmt::fmt PkgConfig::xxhash gnomon::lodepng)
gnomon_test(goldens SOURCES golden_folder_test.cc png_test.cc LIBRARIES gnomon::goldens)
