add_executable(gnomon-driver-reference main.cc)
target_link_libraries(gnomon-driver-reference PRIVATE gnomon::driver_common gnomon::raster)
target_compile_definitions(gnomon-driver-reference PRIVATE GNOMON_VERSION="${PROJECT_VERSION}")
