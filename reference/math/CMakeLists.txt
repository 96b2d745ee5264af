gnomon_library(math SOURCES matrix.cc predicates.cc trigonometry.cc PRIVATE Boost::headers)
