gnomon_library(render
  SOURCES bounded_passes.cc default_passes.cc depth_sort.cc dynamic_passes.cc level_passes.cc
    lighting_checks.cc lightmap_pass.cc opaque_planes.cc overlaps.cc overlay_passes.cc receiver.cc
    render.cc scene_facets.cc screen_polygon.cc selection.cc selection_pass.cc shadow_passes.cc
    surface_painter.cc surface_passes.cc transparent_layers.cc
  PUBLIC gnomon::lighting gnomon::scene gnomon::shadow PRIVATE gnomon::raster fmt::fmt)
gnomon_test(render
  SOURCES dynamic_passes_test.cc materials_test.cc passes_test.cc render_test.cc
    shadow_passes_test.cc
  LIBRARIES gnomon::raster gnomon::render)
