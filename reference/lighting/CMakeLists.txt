gnomon_library(lighting
  SOURCES convex_polygon.cc facets.cc light_bounds.cc light_polygons.cc lightmap.cc
    lightmap_cache.cc vertex_lighting.cc
  PUBLIC gnomon::frame gnomon::mesh)
gnomon_test(lighting SOURCES light_polygons_test.cc lightmap_cache_test.cc vertex_lighting_test.cc
  LIBRARIES gnomon::lighting rapidcheck rapidcheck_gtest)
