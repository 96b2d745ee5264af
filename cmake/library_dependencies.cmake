# What gnomon::reference needs. gnomonConfig.cmake finds the same for the installed library.
enable_language(C)  # Some of their CMake files need it.
find_package(PkgConfig REQUIRED)
find_package(assimp QUIET)  # Optional, for the rarer formats of models.
find_package(Boost REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # The kernels keep vectors in structures and use their operators, which SVE's types do not allow.
  target_compile_definitions(hwy::hwy INTERFACE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
else()
  # Few processors have SSSE3 without SSE4, and each target is compiled anew.
  target_compile_definitions(hwy::hwy INTERFACE HWY_DISABLED_TARGETS=HWY_SSSE3)
endif()
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_library(LODEPNG_LIBRARY lodepng REQUIRED)
add_library(gnomon::lodepng UNKNOWN IMPORTED)
set_target_properties(gnomon::lodepng PROPERTIES IMPORTED_LOCATION ${LODEPNG_LIBRARY})
# Without one of these, a glTF file that needs it is refused.
find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h)
find_library(GNOMON_DRACO_LIBRARY draco)
find_library(GNOMON_MESHOPT_LIBRARY meshoptimizer)
