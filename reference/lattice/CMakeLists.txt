gnomon_library(lattice SOURCES builder.cc random_frame.cc PUBLIC gnomon::frame)
