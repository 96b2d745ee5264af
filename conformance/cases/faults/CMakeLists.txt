gnomon_test(faults SOURCES faults_test.cc memory_faults_test.cc
  LIBRARIES gnomon::cases random_frame gnomon::raster)
