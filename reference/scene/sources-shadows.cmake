# target_sources(gnomon_scene PRIVATE ...), target_link_libraries and gnomon_test
