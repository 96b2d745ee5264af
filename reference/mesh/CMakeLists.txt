gnomon_library(mesh SOURCES adjacency.cc mesh.cc statistics.cc weld.cc
  PUBLIC gnomon::base gnomon::math PRIVATE PkgConfig::xxhash)
