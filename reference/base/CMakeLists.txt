gnomon_library(base SOURCES files.cc spelling.cc)
gnomon_test(base SOURCES files_test.cc LIBRARIES gnomon::base)
