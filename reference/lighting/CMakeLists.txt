gnomon_library(lighting SOURCES vertex_lighting.cc PUBLIC gnomon::frame gnomon::mesh)
