target_sources(gnomon_render PRIVATE bounded_passes.cc level_passes.cc lightmap_pass.cc
  overlay_passes.cc scene_facets.cc)
gnomon_test(dynamic_passes SOURCES dynamic_passes_test.cc LIBRARIES gnomon::raster gnomon::render)
