gnomon_library(png SOURCES read_png.cc PUBLIC gnomon::frame PRIVATE fmt::fmt gnomon::lodepng)
