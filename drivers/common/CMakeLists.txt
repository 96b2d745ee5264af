gnomon_library(driver_common
  SOURCES driver_main.cc replay_alone.cc replayer.cc run_frame.cc serve.cc standard_streams.cc
  PUBLIC gnomon::protocol
  PRIVATE fmt::fmt)
gnomon_test(driver_common SOURCES replayer_test.cc run_frame_test.cc serve_test.cc
  LIBRARIES gnomon::driver_common gnomon::raster)
