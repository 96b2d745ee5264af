gnomon_library(lighting SOURCES vertex_lighting.cc PUBLIC gnomon::frame gnomon::mesh)
gnomon_test(lighting SOURCES vertex_lighting_test.cc LIBRARIES gnomon::lighting)
