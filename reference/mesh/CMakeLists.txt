gnomon_library(mesh
  SOURCES adjacency.cc assimp_model.cc format_guards.cc line_reader.cc mesh.cc model.cc
    model_reader.cc shapes.cc statistics.cc triangulate.cc weld.cc
  PUBLIC gnomon::base gnomon::math
  PRIVATE assimp::assimp fmt::fmt PkgConfig::xxhash)
gnomon_test(mesh
  SOURCES adjacency_test.cc model_reader_test.cc model_test.cc shapes_test.cc triangulate_test.cc
  LIBRARIES gnomon::mesh)
