# The component `pack` of the build for Windows: one folder that runs anywhere.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME pack)
get_target_property(drivers drivers MANUALLY_ADDED_DEPENDENCIES)
list(FILTER drivers INCLUDE REGEX "^gnomon-driver-")
install(TARGETS gnomon ${drivers} RUNTIME DESTINATION .)
# From the build for 32 bits beside this one, if there is one.
install(PROGRAMS ${PROJECT_BINARY_DIR}/../i686/gnomon-driver-d3d8.exe DESTINATION i686 OPTIONAL)
gnomon_install_data(data)

# The programs hold these libraries' code.
foreach(package highway lodepng onetbb pugixml)
  install(FILES ${GNOMON_WINDOWS_SOURCES}/${package}/debian/copyright DESTINATION licenses RENAME ${package}.txt)
endforeach()
foreach(package gcc-mingw-w64-base libboost-dev libcli11-dev libfmt-dev libtinygltf-dev libxxhash-dev
                libz-mingw-w64-dev mingw-w64-common nlohmann-json3-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION licenses RENAME ${package}.txt OPTIONAL)
endforeach()
