gnomon_library(base SOURCES files.cc)
gnomon_test(base SOURCES files_test.cc LIBRARIES gnomon::base)
