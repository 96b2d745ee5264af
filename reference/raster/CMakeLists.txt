gnomon_library(raster
  SOURCES clip.cc fill_kernels.cc fragment_ops.cc framebuffer.cc plain.cc rasterizer.cc setup.cc
          shade.cc tuned.cc wrapped_count.cc
  PUBLIC gnomon::frame
  PRIVATE hwy::hwy TBB::tbb)
gnomon_test(raster SOURCES plain_test.cc shader_table_test.cc tuned_test.cc wrapped_count_test.cc
  LIBRARIES gnomon::raster gnomon::lattice hwy::hwy rapidcheck rapidcheck_gtest TBB::tbb)
