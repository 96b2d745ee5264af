gnomon_library(scene SOURCES camera.cc json_field.cc scene.cc scene_reader.cc
  PUBLIC gnomon::mesh PRIVATE gnomon::frame fmt::fmt nlohmann_json::nlohmann_json)
