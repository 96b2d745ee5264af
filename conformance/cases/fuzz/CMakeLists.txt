gnomon_test(fuzz SOURCES fuzz_test.cc
  LIBRARIES gnomon::cases gnomon::run gnomon::judge gnomon::protocol gnomon::raster)
gnomon_test(awkward_scenes LABEL system SOURCES awkward_scenes_test.cc
  LIBRARIES gnomon::cases gnomon::reference gnomon::run
  NEEDS drivers)
