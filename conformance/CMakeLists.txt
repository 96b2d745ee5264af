add_subdirectory(cases)
add_subdirectory(device)
