gnomon_library(raster
  SOURCES clip.cc fill_kernels.cc fragment_ops.cc framebuffer.cc plain.cc rasterizer.cc setup.cc
          shade.cc tuned.cc wrapped_count.cc
  PUBLIC gnomon::frame
  PRIVATE hwy::hwy TBB::tbb)
