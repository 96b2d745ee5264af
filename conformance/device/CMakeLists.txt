gnomon_library(device
  SOURCES child_process.cc driver_client.cc known_drivers.cc reply_checks.cc
  PUBLIC gnomon::protocol
  PRIVATE fmt::fmt)
