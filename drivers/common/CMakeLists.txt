gnomon_library(driver_common
  SOURCES driver_main.cc run_frame.cc serve.cc standard_streams.cc
  PUBLIC gnomon::protocol
  PRIVATE fmt::fmt)
