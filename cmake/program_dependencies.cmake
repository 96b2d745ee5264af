# What the programs and the tests need beyond the library. A driver looks for its own graphics library.
find_package(CLI11 REQUIRED)
find_package(pugixml REQUIRED)

# For the viewer. Debian describes it to pkg-config, and its own build to CMake.
pkg_check_modules(cpp_httplib QUIET IMPORTED_TARGET cpp-httplib)
if(cpp_httplib_FOUND)
  add_library(httplib::httplib ALIAS PkgConfig::cpp_httplib)
else()
  find_package(httplib CONFIG QUIET)
endif()

if(GNOMON_TESTS)
  find_package(GTest QUIET)
  find_package(rapidcheck QUIET)
  find_package(embree QUIET)
  if(GTest_FOUND AND rapidcheck_FOUND AND embree_FOUND)
    enable_testing()
    include(GoogleTest)
  else()
    message(STATUS "Leaving out the tests: they need GoogleTest, RapidCheck and Embree")
    set(GNOMON_TESTS OFF)
  endif()
endif()
