gnomon_library(runner SOURCES device_run.cc
  PUBLIC gnomon::data_folder gnomon::faults gnomon::report
  PRIVATE gnomon::diagnosis fmt::fmt TBB::tbb)
target_compile_definitions(gnomon_runner PRIVATE GNOMON_VERSION="${PROJECT_VERSION}")
