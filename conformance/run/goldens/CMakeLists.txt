gnomon_test(goldens SOURCES golden_folder_test.cc png_test.cc LIBRARIES gnomon::run)
