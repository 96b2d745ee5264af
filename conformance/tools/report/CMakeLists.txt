gnomon_library(report
  SOURCES junit.cc merge.cc page.cc page_matrix.cc page_parts.cc
    pictures.cc report_files.cc results_json.cc run_report.cc terminal.cc text.cc
  PUBLIC gnomon::run
  PRIVATE gnomon::json gnomon::web fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml
          gnomon::lodepng)
target_compile_definitions(gnomon_report PRIVATE GNOMON_VERSION="${PROJECT_VERSION}")
gnomon_test(report
  SOURCES pictures_test.cc report_test.cc text_test.cc
  LIBRARIES gnomon::report nlohmann_json::nlohmann_json pugixml::pugixml)
