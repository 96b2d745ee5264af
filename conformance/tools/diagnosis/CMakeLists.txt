gnomon_library(diagnosis
  SOURCES diagnosis.cc fitting.cc selfcheck.cc survey.cc trial.cc
  PUBLIC gnomon::faults
  PRIVATE gnomon::device gnomon::judge gnomon::raster fmt::fmt TBB::tbb)
gnomon_test(diagnosis LABEL system SOURCES diagnosis_test.cc
  LIBRARIES gnomon::cases gnomon::diagnosis gnomon::judge gnomon::raster)
gnomon_test(injection SOURCES injection_test.cc
  LIBRARIES gnomon::cases gnomon::device gnomon::faults gnomon::judge gnomon::raster
  NEEDS drivers
  LABEL system)
