gnomon_library(topology HOT SOURCES adjacency.cc weld.cc PUBLIC gnomon::base gnomon::math
  PRIVATE PkgConfig::xxhash)
gnomon_library(mesh
  SOURCES assimp_import.cc assimp_model.cc coor_poly_reader.cc line_reader.cc mesh.cc
    mesh_file.cc model.cc model_reader.cc n3d_reader.cc n3d_writer.cc nehe_reader.cc
    shapes.cc statistics.cc text_faces.cc triangulate.cc used_vertices.cc winged_edges.cc
    guards/binary_stl.cc guards/format_guards.cc guards/gltf_guard.cc guards/obj_guard.cc
    guards/ply_guard.cc guards/ply_header.cc guards/ply_rows.cc guards/spelling.cc
    guards/stl_guard.cc guards/structure_guard.cc
  PUBLIC gnomon::topology
  PRIVATE assimp::assimp Iconv::Iconv fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash)
gnomon_test(mesh
  SOURCES adjacency_test.cc model_reader_test.cc model_test.cc n3d_test.cc shapes_test.cc
    text_formats_test.cc triangulate_test.cc winged_edges_test.cc guards/guards_test.cc
  LIBRARIES gnomon::mesh)
