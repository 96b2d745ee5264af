gnomon_library(faults
  SOURCES clear_faults.cc fault.cc mutants.cc rewriter.cc stale_faults.cc state_faults.cc
          triangle_faults.cc
  PUBLIC gnomon::settings
  PRIVATE gnomon::raster fmt::fmt)
gnomon_test(faults SOURCES faults_test.cc
  LIBRARIES gnomon::faults random_frame gnomon::raster)
