gnomon_library(scene
  SOURCES animation.cc camera.cc camera_reader.cc json_field.cc scene.cc scene_reader.cc
    skin_reader.cc value_reader.cc
  PUBLIC gnomon::mesh PRIVATE gnomon::frame fmt::fmt nlohmann_json::nlohmann_json)
gnomon_test(scene SOURCES animation_test.cc scene_reader_test.cc scene_test.cc LIBRARIES gnomon::scene)
