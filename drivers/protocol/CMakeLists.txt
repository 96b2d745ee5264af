gnomon_library(protocol
  SOURCES expectation.cc frame_file.cc from_json.cc messages.cc to_json.cc
  PUBLIC gnomon::frame
  PRIVATE gnomon::json fmt::fmt nlohmann_json::nlohmann_json)
gnomon_test(protocol SOURCES expectation_test.cc frame_file_test.cc messages_test.cc
  LIBRARIES gnomon::protocol)
