gnomon_test(diagnosis LABEL system SOURCES diagnosis_test.cc
  LIBRARIES gnomon::cases gnomon::tools gnomon::judge gnomon::raster)
gnomon_test(injection SOURCES injection_test.cc
  LIBRARIES gnomon::cases gnomon::run gnomon::judge gnomon::raster
  NEEDS drivers
  LABEL system)
