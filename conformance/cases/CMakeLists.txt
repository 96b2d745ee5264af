gnomon_library(world_cases SOURCES world_cases.cc PUBLIC gnomon::frame PRIVATE gnomon::render)
gnomon_test(world_cases LABEL system SOURCES ray_cast.cc ray_cast_test.cc world_cases_test.cc
  LIBRARIES gnomon::judge gnomon::reference gnomon::world_cases embree)
