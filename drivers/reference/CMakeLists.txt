if(GNOMON_DRIVERS_ONLY)
  return()
endif()

gnomon_driver(reference SOURCES main.cc LIBRARIES gnomon::raster)
target_compile_definitions(gnomon-driver-reference PRIVATE GNOMON_VERSION="${PROJECT_VERSION}")
