add_subdirectory(device)
add_subdirectory(goldens)

gnomon_library(run
  SOURCES assessment.cc baseline.cc baseline_notes.cc blind_spots.cc known_failures.cc repeats.cc
    result.cc runner.cc schedule.cc selection.cc signature.cc
  PUBLIC gnomon::device gnomon::goldens gnomon::judge
  PRIVATE gnomon::protocol gnomon::raster gnomon::render gnomon::scene fmt::fmt TBB::tbb)
gnomon_test(run
  SOURCES baseline_test.cc runner_test.cc selection_test.cc
  LIBRARIES gnomon::run gnomon::lattice gnomon::raster TBB::tbb)
