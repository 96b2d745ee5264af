if(NOT GNOMON_TESTS AND NOT GNOMON_LIBFUZZER)
  return()
endif()

gnomon_library(parser_fuzz SOURCES parsers.cc seeds.cc
  PUBLIC gnomon::base
  PRIVATE gnomon::protocol gnomon::reference gnomon::run random_frame)
target_compile_definitions(gnomon_parser_fuzz PRIVATE GNOMON_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  $<$<BOOL:${GNOMON_MESHOPT_LIBRARY}>:GNOMON_HAS_MESHOPT>)
gnomon_test(parser_fuzz SOURCES parsers_test.cc LIBRARIES gnomon::parser_fuzz)

# Every build with tests compiles these, so that they stay in step with the parsers.
add_library(parser_fuzzer_entry OBJECT fuzzer.cc)
target_link_libraries(parser_fuzzer_entry PUBLIC gnomon::parser_fuzz)
add_executable(parser_seeds write_seeds.cc)
target_link_libraries(parser_seeds PRIVATE gnomon::parser_fuzz)

if(GNOMON_LIBFUZZER)
  add_executable(parser_fuzzer)
  target_link_libraries(parser_fuzzer PRIVATE parser_fuzzer_entry)
  target_link_options(parser_fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(parser_fuzzer parser_seeds)
endif()
