if(NOT GNOMON_TESTS)
  return()
endif()

add_executable(example_driver example_driver.cc)
set_target_properties(example_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_features(example_driver PRIVATE cxx_std_20)
target_link_libraries(example_driver PRIVATE nlohmann_json::nlohmann_json)
