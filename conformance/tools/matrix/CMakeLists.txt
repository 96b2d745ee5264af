add_executable(gnomon-check-goldens EXCLUDE_FROM_ALL main.cc)
target_link_libraries(gnomon-check-goldens PRIVATE gnomon::cases gnomon::run gnomon::raster)
