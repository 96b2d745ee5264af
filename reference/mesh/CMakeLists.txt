gnomon_library(mesh
  SOURCES adjacency.cc assimp_model.cc coor_poly_reader.cc format_guards.cc line_reader.cc mesh.cc
    mesh_file.cc model.cc model_reader.cc n3d_reader.cc n3d_writer.cc nehe_reader.cc shapes.cc
    statistics.cc text_faces.cc triangulate.cc weld.cc winged_edges.cc
  PUBLIC gnomon::base gnomon::math
  PRIVATE assimp::assimp fmt::fmt PkgConfig::xxhash)
gnomon_test(mesh
  SOURCES adjacency_test.cc model_reader_test.cc model_test.cc n3d_test.cc shapes_test.cc
    text_formats_test.cc triangulate_test.cc winged_edges_test.cc
  LIBRARIES gnomon::mesh)
