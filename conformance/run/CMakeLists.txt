# These look at each pixel.
gnomon_library(assessment HOT SOURCES assessment.cc blind_spots.cc discards.cc result.cc
  PUBLIC gnomon::frame gnomon::judge
  PRIVATE fmt::fmt gnomon::cases gnomon::raster)

gnomon_library(run
  SOURCES assimp_process.cc baseline.cc baseline_notes.cc repeats.cc runner.cc
    schedule.cc selection.cc
    data_folder.cc
    device/driver_client.cc device/identity.cc device/known_drivers.cc device/open_device.cc
    output/output.cc
    goldens/golden_folder.cc goldens/hash.cc goldens/manifest.cc goldens/png.cc
  PUBLIC gnomon::assessment gnomon::base gnomon::cases gnomon::frame gnomon::judge gnomon::os
    gnomon::png gnomon::protocol
  PRIVATE PkgConfig::xxhash TBB::tbb ZLIB::ZLIB fmt::fmt gnomon::lodepng gnomon::mesh
    gnomon::raster gnomon::render gnomon::scene)

add_subdirectory(device)
add_subdirectory(goldens)

gnomon_test(run
  SOURCES baseline_test.cc output_test.cc runner_test.cc selection_test.cc
  LIBRARIES gnomon::run gnomon::lattice gnomon::raster TBB::tbb)
