cmake_minimum_required(VERSION 3.22)
project(gnomon VERSION 0.1.0 LANGUAGES C CXX)

option(GNOMON_TESTS "Build the tests, if their libraries are installed" ${PROJECT_IS_TOP_LEVEL})
option(GNOMON_BENCH "Build gnomon-bench, if Google Benchmark is installed" ${PROJECT_IS_TOP_LEVEL})
option(GNOMON_WERROR "Treat warnings as errors" OFF)
option(GNOMON_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(reference)
add_subdirectory(drivers)
add_subdirectory(conformance)
add_subdirectory(bench)
