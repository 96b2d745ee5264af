gnomon_test(report
  SOURCES pictures_test.cc report_test.cc terminal_test.cc text_test.cc
  LIBRARIES gnomon::tools nlohmann_json::nlohmann_json pugixml::pugixml)
