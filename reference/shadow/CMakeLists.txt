gnomon_library(shadow HOT
  SOURCES caster.cc collecting_server.cc flatten.cc frame_part.cc
    near_rectangle.cc patches.cc planar_server.cc silhouette.cc stencil_volume_server.cc volume.cc
  KERNELS facing.cc terminator.cc
  PUBLIC gnomon::frame gnomon::mesh
  PRIVATE hwy::hwy)
gnomon_test(shadow
  SOURCES flatten_test.cc frame_part_test.cc near_rectangle_test.cc silhouette_test.cc volume_test.cc
  LIBRARIES gnomon::shadow hwy::hwy)
