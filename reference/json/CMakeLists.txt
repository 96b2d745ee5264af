gnomon_library(json SOURCES document.cc json_field.cc
  PUBLIC gnomon::base PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
