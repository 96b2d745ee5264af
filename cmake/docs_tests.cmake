# Tests that hold the manual to the tree.
if(NOT GNOMON_TESTS)
  return()
endif()
add_test(NAME Docs.IncludesFollowTheArchitecture
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/check_includes.cmake)
add_test(NAME Docs.LinksResolve
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/check_links.cmake)
set_tests_properties(Docs.IncludesFollowTheArchitecture Docs.LinksResolve PROPERTIES LABELS system)
