gnomon_library(protocol
  SOURCES document.cc frame_file.cc from_json.cc json_node.cc messages.cc to_json.cc
  PUBLIC gnomon::frame
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
gnomon_test(protocol SOURCES frame_file_test.cc messages_test.cc LIBRARIES gnomon::protocol)
