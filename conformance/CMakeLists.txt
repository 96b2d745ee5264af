add_subdirectory(cases)
add_subdirectory(judge)
add_subdirectory(device)
