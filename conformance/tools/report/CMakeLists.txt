gnomon_library(report
  SOURCES before_and_after.cc diagnoser.cc diff.cc html_template.cc junit.cc ledger.cc
    locked_folder.cc merge.cc output_file.cc output_folder.cc page.cc page_matrix.cc page_parts.cc
    pictures.cc plane_values.cc report_files.cc results_json.cc run_report.cc saved_run.cc
    terminal.cc text.cc
  PUBLIC gnomon::run
  PRIVATE gnomon::diagnosis gnomon::json gnomon::web fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml
          gnomon::lodepng)
target_compile_definitions(gnomon_report PRIVATE GNOMON_VERSION="${PROJECT_VERSION}")
gnomon_test(report
  SOURCES output_folder_test.cc pictures_test.cc report_test.cc text_test.cc
  LIBRARIES gnomon::report nlohmann_json::nlohmann_json pugixml::pugixml)
