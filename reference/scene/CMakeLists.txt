gnomon_library(scene SOURCES camera.cc json_field.cc scene.cc scene_reader.cc
  PUBLIC gnomon::mesh PRIVATE gnomon::frame fmt::fmt nlohmann_json::nlohmann_json)
gnomon_test(scene SOURCES scene_reader_test.cc scene_test.cc LIBRARIES gnomon::scene)
