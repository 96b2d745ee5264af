if(NOT GNOMON_TESTS)
  return()
endif()

# Each script of this folder takes the build folder, and then the remaining arguments.
function(gnomon_install_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${PROJECT_BINARY_DIR} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS system TIMEOUT 900
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endfunction()

gnomon_install_test(Dev.OnlyTheTestsNeedOSMesaAndChromium dev)
gnomon_install_test(Install.APrefixCanMove prefix)
gnomon_install_test(Install.TheDebianPackagesAreWhole deb)
gnomon_install_test(Library.FindPackageGivesIt library find_package)
gnomon_install_test(Library.FetchContentGivesIt library FetchContent)
gnomon_install_test(Pack.RunsElsewhereAndIsUnder50MB pack)

foreach(part goldens verdicts tools paths processes)
  gnomon_install_test(Windows.${part} windows ${part})
  set_tests_properties(Windows.${part} PROPERTIES RESOURCE_LOCK wine_prefix)
endforeach()
