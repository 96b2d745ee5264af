add_subdirectory(judge)
add_subdirectory(cases)
add_subdirectory(run)
add_subdirectory(tools)
