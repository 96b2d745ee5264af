gnomon_library(world_cases SOURCES world_cases.cc PUBLIC gnomon::frame PRIVATE gnomon::render)
