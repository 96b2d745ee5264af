# What gnomon.exe needs beyond its drivers, under the names that the libraries have on Linux.

gnomon_header_library(Boost::headers boost/version.hpp)
gnomon_header_library(CLI11::CLI11 CLI/CLI.hpp)
gnomon_header_library(PkgConfig::xxhash xxhash.h)
target_compile_definitions(PkgConfig::xxhash INTERFACE XXH_INLINE_ALL=)
gnomon_header_library(tinygltf tiny_gltf.h)
get_target_property(TINYGLTF_INCLUDE_DIR tinygltf INTERFACE_INCLUDE_DIRECTORIES)

# Debian has zlib built for MinGW.
add_library(ZLIB::ZLIB INTERFACE IMPORTED)
target_link_libraries(ZLIB::ZLIB INTERFACE z)

# gnomon_source_library(TARGET PACKAGE INCLUDE_FOLDER GLOB...) builds PACKAGE from the files that
# cmake/windows_sources has unpacked. Their own builds would make much that is not needed.
function(gnomon_source_library target package include_folder)
  set(folder ${GNOMON_WINDOWS_SOURCES}/${package})
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB sources ${ARGN})
  add_library(${package} STATIC ${sources})
  add_library(${target} ALIAS ${package})
  target_include_directories(${package} SYSTEM PUBLIC ${folder}/${include_folder})
  target_compile_options(${package} PRIVATE -w)
endfunction()

gnomon_source_library(gnomon::lodepng lodepng . lodepng.cpp)
gnomon_source_library(pugixml::pugixml pugixml src src/pugixml.cpp)
target_compile_definitions(pugixml PUBLIC PUGIXML_NO_XPATH)

gnomon_source_library(hwy::hwy highway . hwy/aligned_allocator.cc hwy/per_target.cc hwy/targets.cc)
# Each target is compiled anew, so there are only AVX2 and the one for any processor.
target_compile_definitions(highway PUBLIC HWY_STATIC_DEFINE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3|HWY_AVX3_DL)")
# On Windows g++ does not align the stack for AVX's vectors, but moves them as if it had (GCC bug 54412).
target_compile_options(highway INTERFACE -Wa,-muse-unaligned-vector-move)

gnomon_source_library(TBB::tbb onetbb include src/tbb/*.cpp)
# Its own static build also turns off __TBB_DYNAMIC_LOAD_ENABLED. Its workers would then end while the
# process does, and that can deadlock in winpthreads.
target_compile_definitions(onetbb PRIVATE __TBB_BUILD __TBB_SOURCE_DIRECTLY_INCLUDED=1)
target_compile_options(onetbb PRIVATE -flifetime-dse=1 -mrtm -mwaitpkg)
set_source_files_properties(${GNOMON_WINDOWS_SOURCES}/onetbb/src/tbb/parallel_pipeline.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
