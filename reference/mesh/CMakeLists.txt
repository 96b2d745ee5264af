gnomon_library(topology HOT SOURCES adjacency.cc weld.cc PUBLIC gnomon::base gnomon::math
  PRIVATE PkgConfig::xxhash)
gnomon_library(mesh
  SOURCES coor_poly_reader.cc faces.cc line_reader.cc mesh.cc mesh_file.cc model.cc
    model_animation.cc model_reader.cc n3d_reader.cc n3d_writer.cc nehe_reader.cc obj_reader.cc off_reader.cc ply_header.cc
    ply_reader.cc raw_reader.cc shapes.cc statistics.cc stl_reader.cc triangulate.cc winged_edges.cc
  PUBLIC gnomon::topology
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash)
if(TINYGLTF_INCLUDE_DIR)
  target_sources(gnomon_mesh PRIVATE gltf_file.cc gltf_library.cc gltf_reader.cc)
  target_include_directories(gnomon_mesh SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
  set_source_files_properties(gltf_library.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "-O0;-g0")  # It takes long to optimize, and runs briefly.
else()
  target_sources(gnomon_mesh PRIVATE no_tinygltf.cc)
endif()
foreach(codec DRACO MESHOPT)
  if(GNOMON_${codec}_LIBRARY)
    target_link_libraries(gnomon_mesh PRIVATE ${GNOMON_${codec}_LIBRARY})
    set_property(DIRECTORY APPEND PROPERTY COMPILE_DEFINITIONS GNOMON_HAS_${codec})
  endif()
endforeach()
if(assimp_FOUND)
  target_sources(gnomon_mesh PRIVATE assimp_import.cc assimp_model.cc)
  target_link_libraries(gnomon_mesh PRIVATE assimp::assimp)
else()
  target_sources(gnomon_mesh PRIVATE no_assimp.cc)
endif()
gnomon_test(mesh
  SOURCES adjacency_test.cc common_formats_test.cc gltf_test.cc model_reader_test.cc model_test.cc
    n3d_test.cc shapes_test.cc text_formats_test.cc triangulate_test.cc winged_edges_test.cc
  LIBRARIES gnomon::mesh nlohmann_json::nlohmann_json)
