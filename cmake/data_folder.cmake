# The programs read their files from data/ beside them, and know no other place. In a build folder it
# holds links to the source tree. Paths in it are the source tree's, so the docs' links hold.
set(data_folders baselines bench/scenes conformance/scenes docs goldens)
set(data_files CHANGELOG.md README.md)

foreach(path ${data_folders} ${data_files})
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/data/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${PROJECT_BINARY_DIR}/data/${path} SYMBOLIC)
endforeach()

# Further arguments name the component.
function(gnomon_install_data folder)
  foreach(path ${data_folders})
    install(DIRECTORY ${path}/ DESTINATION ${folder}/${path} ${ARGN})
  endforeach()
  install(FILES ${data_files} DESTINATION ${folder} ${ARGN})
endfunction()
