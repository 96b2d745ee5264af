gnomon_library(raster HOT
  SOURCES environment.cc rasterizer.cc wrapped_count.cc
    plain/clip.cc plain/framebuffer.cc plain/plain.cc plain/setup.cc
    plain/shade.cc plain/surface_store.cc
    tuned/chunk.cc tuned/outline.cc tuned/piece.cc tuned/tuned.cc
    tuned/interpolants.cc tuned/move.cc
  KERNELS tuned/block_setup.cc tuned/count_kernel.cc tuned/depth_tiles.cc
    tuned/fill_kernel.cc tuned/project.cc
  PUBLIC gnomon::frame
  PRIVATE hwy::hwy TBB::tbb)
gnomon_test(raster
  SOURCES environment_test.cc plain_test.cc shader_table_test.cc surfaces_test.cc tuned_test.cc
    tuned_shading_test.cc wrapped_count_test.cc
  LIBRARIES gnomon::raster random_frame hwy::hwy rapidcheck rapidcheck_gtest TBB::tbb)
