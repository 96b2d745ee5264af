gnomon_library(fuzz
  SOURCES fuzz_case.cc lattice_frame.cc palette.cc random_geometry.cc vertex_store.cc world_scene.cc
  PUBLIC gnomon::cases
  PRIVATE gnomon::lattice gnomon::render)
gnomon_test(fuzz SOURCES fuzz_test.cc
  LIBRARIES gnomon::faults gnomon::fuzz gnomon::goldens gnomon::judge gnomon::protocol gnomon::raster)
gnomon_test(awkward_scenes LABEL system SOURCES awkward_scenes_test.cc
  LIBRARIES gnomon::fuzz gnomon::reference gnomon::run
  NEEDS drivers)
