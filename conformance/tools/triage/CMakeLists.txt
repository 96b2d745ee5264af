gnomon_test(triage SOURCES triage_test.cc
  LIBRARIES gnomon::cases random_frame gnomon::raster gnomon::tools)
gnomon_test(listed_faults LABEL system SOURCES listed_faults_test.cc
  LIBRARIES gnomon::cases gnomon::lattice gnomon::raster gnomon::tools)
