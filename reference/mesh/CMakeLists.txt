gnomon_library(mesh
  SOURCES adjacency.cc assimp_model.cc format_guards.cc mesh.cc model.cc model_reader.cc shapes.cc
    statistics.cc triangulate.cc weld.cc
  PUBLIC gnomon::base gnomon::math
  PRIVATE assimp::assimp fmt::fmt PkgConfig::xxhash)
