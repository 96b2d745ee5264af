gnomon_test(shadow_reader SOURCES shadow_reader_test.cc LIBRARIES gnomon::scene)
