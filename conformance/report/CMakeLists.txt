# The page's sources become one string in the program.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css page.html)
file(READ page.css page_css)
file(READ page.html page_html)
string(CONFIGURE "${page_html}" page_html @ONLY)
configure_file(page_template.h.in page_template.h @ONLY)

gnomon_library(report
  SOURCES diagnoser.cc html_template.cc junit.cc output_folder.cc page.cc pictures.cc report_files.cc
          results_json.cc run_report.cc terminal.cc text.cc
  PUBLIC gnomon::run
  PRIVATE gnomon::diagnosis fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml)
target_include_directories(gnomon_report SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
target_compile_definitions(gnomon_report PRIVATE GNOMON_VERSION="${PROJECT_VERSION}")
gnomon_test(report
  SOURCES output_folder_test.cc pictures_test.cc report_test.cc text_test.cc
  LIBRARIES gnomon::report nlohmann_json::nlohmann_json pugixml::pugixml)
