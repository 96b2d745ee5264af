gnomon_library(raster
  SOURCES block_setup.cc chunk.cc clip.cc count_kernel.cc environment.cc fill_kernel.cc
          fragment_ops.cc framebuffer.cc piece.cc plain.cc project.cc rasterizer.cc setup.cc
          shade.cc tuned.cc wrapped_count.cc
  PUBLIC gnomon::frame
  PRIVATE hwy::hwy TBB::tbb)
gnomon_test(raster
  SOURCES environment_test.cc plain_test.cc shader_table_test.cc tuned_test.cc wrapped_count_test.cc
  LIBRARIES gnomon::raster random_frame hwy::hwy rapidcheck rapidcheck_gtest TBB::tbb)
