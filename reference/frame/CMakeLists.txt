gnomon_library(frame HOT
  SOURCES api_rules.cc capabilities.cc effects.cc fields.cc phong.cc playback.cc shader_table.cc validate.cc
    validate_surfaces.cc
  PUBLIC gnomon::base)
gnomon_test(frame SOURCES api_rules_test.cc capabilities_test.cc fields_test.cc validate_test.cc
    validate_surfaces_test.cc
  LIBRARIES gnomon::frame)
