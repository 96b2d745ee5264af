gnomon_library(scene
  SOURCES animation.cc camera.cc camera_reader.cc fitted_scene.cc lighting_reader.cc
    material_reader.cc object_reader.cc scene.cc
    scene_reader.cc scene_totals.cc skin_reader.cc target_reader.cc value_reader.cc
  PUBLIC gnomon::frame gnomon::mesh
  PRIVATE gnomon::json gnomon::png fmt::fmt nlohmann_json::nlohmann_json)
gnomon_test(scene
  SOURCES animation_test.cc material_reader_test.cc scene_reader_test.cc scene_test.cc
    raw_camera_reader_test.cc shadow_reader_test.cc
  LIBRARIES gnomon::scene fmt::fmt gnomon::lodepng)
gnomon_test(scene_schema LABEL system SOURCES schema_test.cc LIBRARIES gnomon::json gnomon::scene
  fmt::fmt nlohmann_json::nlohmann_json gnomon::lodepng)
