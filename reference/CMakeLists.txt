add_subdirectory(base)
add_subdirectory(frame)
if(GNOMON_DRIVERS_ONLY)
  return()
endif()
add_subdirectory(math)
add_subdirectory(mesh)
add_subdirectory(scene)
add_subdirectory(lattice)
add_subdirectory(shadow)
add_subdirectory(lighting)
add_subdirectory(raster)
add_subdirectory(render)

# All of the above, for a program that embeds the oracle.
add_library(gnomon_reference INTERFACE)
add_library(gnomon::reference ALIAS gnomon_reference)
target_link_libraries(gnomon_reference INTERFACE gnomon::base gnomon::frame gnomon::lighting
  gnomon::math gnomon::mesh gnomon::raster gnomon::render gnomon::scene gnomon::shadow)
