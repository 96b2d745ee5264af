# What the drivers alone need. Both libraries are only headers, so the build machine's copies serve
# any target. They are reached through a folder of links, since the build machine's whole include
# folder would hide the target's C library.
set(links ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${links})
foreach(header fmt/format.h nlohmann/json.hpp)
  cmake_path(GET header PARENT_PATH library)
  find_path(GNOMON_${library}_INCLUDE ${header} PATHS /usr/include /usr/local/include
    NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(CREATE_LINK ${GNOMON_${library}_INCLUDE}/${library} ${links}/${library} SYMBOLIC)
endforeach()

foreach(target fmt::fmt nlohmann_json::nlohmann_json)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${links})
endforeach()
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)

if(MINGW)
  add_link_options(-static $<$<CONFIG:Release>:-s>)  # So that an executable needs no DLL beside it.
endif()
