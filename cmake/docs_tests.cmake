# Tests that hold the manual to the tree.
if(NOT GNOMON_TESTS)
  return()
endif()
add_test(NAME Docs.IncludesFollowTheArchitecture
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/check_includes.cmake)
add_test(NAME Docs.LinksResolve
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/check_links.cmake)
add_test(NAME Docs.ResultsFollowTheirSchema
  COMMAND ${CMAKE_COMMAND} -DGNOMON=$<TARGET_FILE:gnomon> -DOUT=${PROJECT_BINARY_DIR}/tests/results_schema
          -P ${CMAKE_CURRENT_LIST_DIR}/check_results.cmake)
set_tests_properties(Docs.IncludesFollowTheArchitecture Docs.LinksResolve
  Docs.ResultsFollowTheirSchema PROPERTIES LABELS system)
