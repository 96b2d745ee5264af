# The component `library`: gnomon::reference, for find_package(gnomon).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_target_property(parts gnomon_reference INTERFACE_LINK_LIBRARIES)
foreach(name gnomon::options gnomon::reference ${parts})
  string(REPLACE gnomon:: "" name ${name})
  set_target_properties(gnomon_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS gnomon_${name} EXPORT gnomonTargets
    ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/gnomon COMPONENT library)
endforeach()

target_include_directories(gnomon_options INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/gnomon>)
install(DIRECTORY reference DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gnomon COMPONENT library
  FILES_MATCHING PATTERN *.h REGEX "(_test|-inl)\\.h$|test_support" EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gnomon)
write_basic_package_version_file(gnomonConfigVersion.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/gnomonConfig.cmake gnomonConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gnomonConfig.cmake ${PROJECT_BINARY_DIR}/gnomonConfigVersion.cmake
  DESTINATION ${package_folder} COMPONENT library)
install(EXPORT gnomonTargets NAMESPACE gnomon:: DESTINATION ${package_folder} COMPONENT library)
