gnomon_library(geometry_bench
  SOURCES caster_benchmarks.cc geometry_benchmarks.cc
    silhouette_finder.cc
  PRIVATE benchmark::benchmark gnomon::render gnomon::shadow)

find_package(OGRE 1.12 CONFIG QUIET)
if(TARGET OgreMain)
  target_sources(gnomon_geometry_bench PRIVATE ogre_finder.cc)
  target_link_libraries(gnomon_geometry_bench PRIVATE OgreMain)
  target_compile_definitions(gnomon_geometry_bench PRIVATE GNOMON_HAS_OGRE)
else()
  message(STATUS "Leaving out the benchmarks of OGRE: it is not installed")
endif()

gnomon_test(geometry_bench SOURCES geometry_benchmarks_test.cc
  LIBRARIES benchmark::benchmark gnomon::geometry_bench gnomon::shadow)
