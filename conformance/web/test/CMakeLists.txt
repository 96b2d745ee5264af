if(NOT GNOMON_TESTS)
  return()
endif()

add_executable(sample_reports sample_reports.cc)
set_target_properties(sample_reports PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(sample_reports PRIVATE gnomon::report)

# They need `node` and `chromium`, and fail without them.
foreach(name report server viewer)
  add_test(NAME Pages.${name}
    COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.js ${PROJECT_BINARY_DIR})
  set_tests_properties(Pages.${name} PROPERTIES LABELS system TIMEOUT 600)
endforeach()
