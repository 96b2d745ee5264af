gnomon_test(masks
  SOURCES demands_test.cc mask_file_test.cc
  LIBRARIES gnomon::tools fmt::fmt gnomon::lodepng)
