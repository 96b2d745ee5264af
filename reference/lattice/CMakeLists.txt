gnomon_library(lattice SOURCES builder.cc PUBLIC gnomon::frame)

if(GNOMON_TESTS OR GNOMON_LIBFUZZER)
  add_library(random_frame STATIC test_support/random_frame.cc)
  target_link_libraries(random_frame PUBLIC gnomon::lattice)
endif()
