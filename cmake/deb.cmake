# `cpack` makes two Debian packages: gnomon of the component `program`, and libgnomon-dev of `library`.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_COMPONENTS_ALL program library)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The gnomon project" CACHE STRING "The packages' Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "conformance suite for stencil shadows")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb_prepare.cmake)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME gnomon)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
  "Judges whether a device draws stencil shadows correctly, and says what is
wrong if not. It has drivers for OSMesa, OpenGL, Vulkan and Direct3D.")
# These are opened or started at run time. deb_prepare.cmake adds the libraries that are linked.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "libgl1-mesa-dri, libvulkan1, mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "wine, wine64, xvfb, libgl1, chromium-common, apitrace")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libgnomon-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION
  "The oracle, a bit-exact renderer of stencil shadows on the CPU: static
libraries, headers and the CMake package that gives gnomon::reference.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
  "libassimp-dev, libdraco-dev, libfmt-dev, libhwy-dev, liblodepng-dev, libmeshoptimizer-dev, libtbb-dev, libxxhash-dev, pkg-config, zlib1g-dev")

include(CPack)
