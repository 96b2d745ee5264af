add_subdirectory(protocol)
add_subdirectory(common)
add_subdirectory(gl)
add_subdirectory(reference)
