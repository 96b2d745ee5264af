# The component `pack`: one folder that runs anywhere, with the program, its drivers, its data and
# the libraries that they need. The C and C++ libraries stay the machine's own, since its graphics
# drivers may need newer ones than ours.
set(pack COMPONENT pack EXCLUDE_FROM_ALL)
get_target_property(drivers drivers MANUALLY_ADDED_DEPENDENCIES)
list(FILTER drivers INCLUDE REGEX "^gnomon-driver-")

# The program's search path also serves its libraries' libraries. A driver's must not, or the
# graphics library that it loads would get ours.
set_target_properties(gnomon ${drivers} PROPERTIES INSTALL_RPATH $ORIGIN/lib)
target_link_options(gnomon PRIVATE LINKER:--disable-new-dtags)

# Only these two link no graphics library, and they need all that the others do.
list(REMOVE_ITEM drivers gnomon-driver-reference)
install(TARGETS gnomon gnomon-driver-reference RUNTIME_DEPENDENCY_SET libraries
  RUNTIME DESTINATION . ${pack})
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib ${pack}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
install(TARGETS ${drivers} RUNTIME DESTINATION . ${pack})

foreach(processor x86_64 i686)
  if(TARGET windows-${processor})
    install(DIRECTORY ${PROJECT_BINARY_DIR}/windows/${processor}/ DESTINATION windows/${processor} ${pack}
      USE_SOURCE_PERMISSIONS FILES_MATCHING PATTERN "gnomon-driver-*.exe"
      REGEX "/${processor}/(CMakeFiles|drivers|forwarding|include|reference)$" EXCLUDE)
  endif()
endforeach()

install(DIRECTORY baselines goldens DESTINATION data ${pack})
install(DIRECTORY conformance/scenes DESTINATION data/conformance ${pack})
install(DIRECTORY docs DESTINATION . ${pack})
install(FILES README.md DESTINATION . ${pack})
