add_subdirectory(../fuzz fuzz)
target_sources(gnomon PRIVATE fuzz_command.cc)
target_link_libraries(gnomon PRIVATE gnomon::fuzz)
gnomon_test(fuzz_command LABEL system SOURCES fuzz_command_test.cc
  LIBRARIES gnomon::fuzz gnomon::report
  NEEDS gnomon)
