gnomon_library(shadow
  SOURCES caster.cc frame_part.cc near_rectangle.cc silhouette.cc stencil_volume_server.cc volume.cc
  PUBLIC gnomon::frame gnomon::mesh)
