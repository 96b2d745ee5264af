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

gnomon_library(timed_scene
  SOURCES chart.cc comparison.cc ratios.cc samples.cc timed_scene.cc workload.cc
  PUBLIC benchmark::benchmark gnomon::device
  PRIVATE Boost::boost fmt::fmt gnomon::judge gnomon::raster nlohmann_json::nlohmann_json
    pugixml::pugixml)

add_executable(gnomon-bench benchmark_flags.cc judge_benchmarks.cc main.cc)
target_link_libraries(gnomon-bench PRIVATE CLI11::CLI11 fmt::fmt gnomon::geometry_bench gnomon::render
  gnomon::cases gnomon::judge gnomon::raster gnomon::timed_scene TBB::tbb)
target_compile_definitions(gnomon-bench PRIVATE
  GNOMON_BENCH_SCENES="${CMAKE_CURRENT_SOURCE_DIR}/scenes")
add_dependencies(gnomon-bench gnomon-driver-reference)
if(TARGET gnomon-driver-osmesa)
  add_dependencies(gnomon-bench gnomon-driver-osmesa)
endif()

gnomon_test(bench SOURCES bench_test.cc LIBRARIES gnomon::timed_scene
  NEEDS drivers gnomon-bench misbehaving_driver LABEL system)
