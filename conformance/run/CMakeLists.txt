add_subdirectory(device)
add_subdirectory(output)
add_subdirectory(goldens)

gnomon_library(data_folder SOURCES data_folder.cc PUBLIC gnomon::cases PRIVATE gnomon::os)

gnomon_library(run
  SOURCES assessment.cc baseline.cc baseline_notes.cc blind_spots.cc repeats.cc
    result.cc runner.cc schedule.cc selection.cc
  PUBLIC gnomon::device gnomon::goldens gnomon::judge
  PRIVATE gnomon::mesh gnomon::protocol gnomon::raster gnomon::render gnomon::scene fmt::fmt TBB::tbb)
gnomon_test(run
  SOURCES baseline_test.cc output_test.cc runner_test.cc selection_test.cc
  LIBRARIES gnomon::run gnomon::lattice gnomon::raster TBB::tbb)
