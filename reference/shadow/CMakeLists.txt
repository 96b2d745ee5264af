gnomon_library(shadow
  SOURCES caster.cc frame_part.cc near_rectangle.cc silhouette.cc stencil_volume_server.cc volume.cc
  PUBLIC gnomon::frame gnomon::mesh)
gnomon_test(shadow SOURCES frame_part_test.cc near_rectangle_test.cc volume_test.cc
  LIBRARIES gnomon::shadow)
