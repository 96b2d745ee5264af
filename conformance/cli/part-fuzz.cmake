# add_subdirectory(../FOLDER FOLDER), target_sources(gnomon ...), target_link_libraries, gnomon_test
