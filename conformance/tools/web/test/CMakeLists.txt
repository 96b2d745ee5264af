if(NOT GNOMON_TESTS)
  return()
endif()

gnomon_test_program(sample_reports SOURCES sample_reports.cc LIBRARIES gnomon::tools)

# They need `node` and `chromium`, and fail without them.
foreach(name panel report server viewer)
  add_test(NAME Pages.${name}
    COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.js ${PROJECT_BINARY_DIR})
  set_tests_properties(Pages.${name} PROPERTIES LABELS system TIMEOUT 600)
endforeach()
