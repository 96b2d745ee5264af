if(NOT GNOMON_TESTS)
  return()
endif()

gnomon_test_program(example_driver SOURCES example_driver.cc LIBRARIES nlohmann_json::nlohmann_json)
target_compile_features(example_driver PRIVATE cxx_std_20)
