gnomon_library(lightmaps HOT
  SOURCES no_stencil/lightmap.cc no_stencil/lightmap_cache.cc passes/facets.cc
  PUBLIC gnomon::frame gnomon::mesh)
gnomon_library(render
  SOURCES default_passes.cc render.cc selection.cc surface_routing.cc
    passes/level_passes.cc
    passes/light_bounds.cc passes/receiver.cc passes/scene_facets.cc passes/shadow_passes.cc
    passes/surface_painter.cc passes/surface_passes.cc passes/vertex_lighting.cc
    no_stencil/depth_sort.cc no_stencil/light_polygons.cc
    no_stencil/lightmap_pass.cc
    no_stencil/overlaps.cc no_stencil/overlay_passes.cc
    no_stencil/selection_pass.cc no_stencil/transparent_layers.cc
  PUBLIC gnomon::lightmaps gnomon::scene gnomon::shadow PRIVATE gnomon::raster fmt::fmt)
gnomon_test(render
  SOURCES dynamic_passes_test.cc materials_test.cc passes_test.cc render_test.cc
    shadow_passes_test.cc surface_routing_test.cc passes/vertex_lighting_test.cc
    no_stencil/light_polygons_test.cc no_stencil/lightmap_cache_test.cc
  LIBRARIES gnomon::raster gnomon::render rapidcheck rapidcheck_gtest)
