gnomon_library(png SOURCES read_png.cc PUBLIC gnomon::frame PRIVATE fmt::fmt ${LODEPNG_LIBRARY})
