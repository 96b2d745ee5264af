gnomon_test(histories SOURCES families_test.cc
  LIBRARIES gnomon::cases gnomon::judge gnomon::lattice gnomon::raster)
