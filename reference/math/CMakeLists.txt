gnomon_library(math HOT SOURCES matrix.cc predicates.cc PRIVATE Boost::headers)
gnomon_test(math SOURCES math_test.cc LIBRARIES gnomon::math Boost::headers)
