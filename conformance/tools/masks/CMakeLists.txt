gnomon_library(masks
  SOURCES demands.cc mask_file.cc mask_judge.cc masked_scene.cc
    survey_frame.cc
  PUBLIC gnomon::run gnomon::scene
  PRIVATE gnomon::png gnomon::render fmt::fmt gnomon::lodepng)
gnomon_test(masks
  SOURCES demands_test.cc mask_file_test.cc
  LIBRARIES gnomon::masks fmt::fmt gnomon::lodepng)
