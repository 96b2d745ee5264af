gnomon_library(output SOURCES output.cc PUBLIC gnomon::os PRIVATE fmt::fmt)
