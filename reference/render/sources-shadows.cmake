# target_sources(gnomon_render PRIVATE ...), target_link_libraries and gnomon_test
