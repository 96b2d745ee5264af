# The components `program` and `pack`. Both keep the build folder's layout, in which the drivers and
# data/ lie beside the programs.
include(GNUInstallDirs)

get_target_property(drivers drivers MANUALLY_ADDED_DEPENDENCIES)
list(FILTER drivers INCLUDE REGEX "^gnomon-driver-")

# In each of these functions, the remaining arguments name the component.
function(gnomon_install_windows_drivers folder)
  foreach(processor x86_64 i686)
    if(TARGET windows-${processor})
      install(DIRECTORY ${PROJECT_BINARY_DIR}/windows/${processor} DESTINATION ${folder} ${ARGN}
        FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE
        FILES_MATCHING PATTERN "gnomon-driver-*.exe" REGEX "/windows/${processor}/[^./]+$" EXCLUDE
        PATTERN gnomon-driver-reference.exe EXCLUDE)
    endif()
  endforeach()
endfunction()

# The link is relative, so that the prefix can move.
function(gnomon_install_link link target)
  cmake_path(GET link PARENT_PATH folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} NORMALIZE OUTPUT_VARIABLE from)
  cmake_path(ABSOLUTE_PATH target BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} NORMALIZE)
  file(RELATIVE_PATH way ${from} ${target})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links/${folder})
  file(CREATE_LINK ${way} ${PROJECT_BINARY_DIR}/links/${link} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/links/${link} DESTINATION ${folder} ${ARGN})
endfunction()

# `program` goes into a prefix, and uses the machine's libraries.
set(program COMPONENT program)
set(program_folder ${CMAKE_INSTALL_LIBEXECDIR}/gnomon)
set(data_folder ${CMAKE_INSTALL_DATADIR}/gnomon)
# The drivers are on the path for the --replay lines of bug reports.
foreach(name gnomon gnomon-bench ${drivers})
  if(TARGET ${name})
    install(TARGETS ${name} RUNTIME DESTINATION ${program_folder} ${program})
    gnomon_install_link(${CMAKE_INSTALL_BINDIR}/${name} ${program_folder}/${name} ${program})
  endif()
endforeach()
if(TARGET gnomon-record)
  install(TARGETS gnomon-record LIBRARY DESTINATION ${program_folder} ${program})
endif()
gnomon_install_windows_drivers(${program_folder}/windows ${program})
gnomon_install_data(${data_folder} ${program})
install(FILES conformance/tools/cli/completion.bash RENAME gnomon
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions ${program})
gnomon_install_link(${program_folder}/data ${data_folder} ${program})
gnomon_install_link(${CMAKE_INSTALL_DOCDIR}/docs ${data_folder}/docs ${program})

# `pack` is one folder that runs anywhere, with the libraries that it needs. The C and C++ libraries
# stay the machine's own, since its graphics drivers may need newer ones than ours.
set(pack COMPONENT pack EXCLUDE_FROM_ALL)

set(programs gnomon)
if(TARGET gnomon-bench)
  list(APPEND programs gnomon-bench)
endif()

# A program's search path also serves its libraries' libraries. A driver's must not, or the
# graphics library that it loads would get ours.
set_property(TARGET ${programs} ${drivers} APPEND PROPERTY INSTALL_RPATH $ORIGIN/lib)
set_property(TARGET ${programs} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

# Only these link no graphics library, and they need all that the others do.
list(REMOVE_ITEM drivers gnomon-driver-reference)
install(TARGETS ${programs} gnomon-driver-reference RUNTIME_DEPENDENCY_SET libraries
  RUNTIME DESTINATION . ${pack})
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib ${pack}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
install(TARGETS ${drivers} RUNTIME DESTINATION . ${pack})
if(TARGET gnomon-record)
  install(TARGETS gnomon-record LIBRARY DESTINATION . ${pack})
endif()
gnomon_install_windows_drivers(windows ${pack})
gnomon_install_data(data ${pack})
gnomon_install_link(./docs data/docs ${pack})
gnomon_install_link(./README.md data/README.md ${pack})
