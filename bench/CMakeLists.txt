if(NOT GNOMON_BENCH)
  message(STATUS "Leaving out gnomon-bench: GNOMON_BENCH is off")
  return()
endif()
find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "Leaving out gnomon-bench: it needs Google Benchmark")
  return()
endif()

add_subdirectory(geometry)

gnomon_library(bench
  SOURCES comparison.cc devices.cc named_frames.cc ratios.cc recorder.cc samples.cc timed_scene.cc
  PUBLIC benchmark::benchmark gnomon::run
  PRIVATE Boost::headers fmt::fmt gnomon::judge gnomon::protocol gnomon::raster gnomon::render
    nlohmann_json::nlohmann_json pugixml::pugixml)

add_executable(gnomon-bench judge_benchmarks.cc main.cc)
target_link_libraries(gnomon-bench PRIVATE CLI11::CLI11 fmt::fmt gnomon::geometry_bench gnomon::render
  gnomon::cases gnomon::run gnomon::judge gnomon::raster gnomon::bench TBB::tbb)
target_compile_definitions(gnomon-bench PRIVATE GNOMON_VERSION="${PROJECT_VERSION}")
add_dependencies(gnomon-bench gnomon-driver-reference)
if(TARGET gnomon-driver-osmesa)
  add_dependencies(gnomon-bench gnomon-driver-osmesa)
endif()

gnomon_test(bench SOURCES bench_test.cc LIBRARIES gnomon::bench gnomon::protocol
  NEEDS drivers gnomon-bench misbehaving_driver LABEL system)
