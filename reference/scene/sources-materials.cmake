target_sources(gnomon_scene PRIVATE batch_reader.cc)
target_link_libraries(gnomon_scene PRIVATE gnomon::png)
gnomon_test(material_reader SOURCES material_reader_test.cc
  LIBRARIES gnomon::scene ${LODEPNG_LIBRARY})
