# CPack runs this on the staged files, before it packs them.
cmake_policy(VERSION 3.22)

# It makes folders by the builder's umask.
execute_process(COMMAND chmod -R go+rX,go-w ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)

# Its own call of dpkg-shlibdeps would make every program's libraries a dependency, but judging OSMesa
# needs neither EGL nor gnomon-bench's peers.
set(staged ${CPACK_TEMPORARY_DIRECTORY}/program)
file(GLOB_RECURSE programs ${staged}/gnomon*)
list(FILTER programs INCLUDE REGEX "/gnomon/gnomon[^./]*$")
set(needed ${programs})
list(FILTER needed INCLUDE REGEX "/gnomon(-driver-osmesa|-driver-reference)?$")
list(REMOVE_ITEM programs ${needed})

# dpkg-shlibdeps insists on a source package's folder.
set(work ${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps)
file(WRITE ${work}/debian/control "")
file(MAKE_DIRECTORY ${staged}/DEBIAN)
execute_process(COMMAND dpkg-shlibdeps -O -dDepends ${needed} -dRecommends ${programs}
  WORKING_DIRECTORY ${work} OUTPUT_VARIABLE fields COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${staged}/DEBIAN)

string(REGEX MATCH "shlibs:Depends=([^\n]+)" line "${fields}")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "${CMAKE_MATCH_1}")
if(fields MATCHES "shlibs:Recommends=([^\n]+)")
  string(PREPEND CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "${CMAKE_MATCH_1}, ")
endif()
