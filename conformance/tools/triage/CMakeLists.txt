gnomon_library(triage
  SOURCES bug_report.cc draw_edits.cc explanation.cc explanation_text.cc frame_edits.cc history.cc
          outcome.cc reduction.cc
  PUBLIC gnomon::report
  PRIVATE gnomon::faults gnomon::protocol gnomon::raster fmt::fmt)
target_compile_definitions(gnomon_triage PRIVATE GNOMON_VERSION="${PROJECT_VERSION}")
gnomon_test(triage SOURCES triage_test.cc
  LIBRARIES gnomon::cases gnomon::faults random_frame gnomon::raster gnomon::triage)
gnomon_test(listed_faults LABEL system SOURCES listed_faults_test.cc
  LIBRARIES gnomon::cases gnomon::faults gnomon::lattice gnomon::raster gnomon::triage)
