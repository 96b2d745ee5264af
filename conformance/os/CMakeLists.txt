gnomon_library(os SOURCES child_process.cc interruption.cc system.cc PUBLIC gnomon::base PRIVATE fmt::fmt)
