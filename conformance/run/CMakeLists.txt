gnomon_library(run
  SOURCES assessment.cc baseline.cc baseline_notes.cc blind_spots.cc repeats.cc result.cc runner.cc
    schedule.cc selection.cc
    data_folder.cc discards.cc
    device/driver_client.cc device/identity.cc device/known_drivers.cc device/open_device.cc
    device/wine/windows_launch.cc device/wine/wine_session.cc
    output/output.cc
    goldens/golden_folder.cc goldens/hash.cc goldens/manifest.cc goldens/png.cc
    ../os/child_process.cc ../os/interruption.cc ../os/system.cc
  PUBLIC gnomon::base gnomon::cases gnomon::frame gnomon::judge gnomon::png gnomon::protocol
  PRIVATE PkgConfig::xxhash TBB::tbb fmt::fmt gnomon::lodepng gnomon::mesh gnomon::raster
    gnomon::render gnomon::scene)

add_subdirectory(device)
add_subdirectory(goldens)

gnomon_test(run
  SOURCES baseline_test.cc output_test.cc runner_test.cc selection_test.cc
  LIBRARIES gnomon::run gnomon::lattice gnomon::raster TBB::tbb)
