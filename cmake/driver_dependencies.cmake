# What the drivers alone need.

# gnomon_header_library(TARGET HEADER) makes a target of a library that is only headers, so that the build
# machine's copy serves any system. It is reached through a folder of links, since the build machine's
# whole include folder would hide the target's C library.
function(gnomon_header_library target header)
  set(links ${PROJECT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${links})
  string(REGEX REPLACE "/.*" "" top ${header})
  find_path(GNOMON_${top}_INCLUDE ${header} PATHS /usr/include /usr/local/include
    NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(CREATE_LINK ${GNOMON_${top}_INCLUDE}/${top} ${links}/${top} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${links})
endfunction()

gnomon_header_library(fmt::fmt fmt/format.h)
gnomon_header_library(nlohmann_json::nlohmann_json nlohmann/json.hpp)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)

if(MINGW)
  add_link_options(-static $<$<CONFIG:Release>:-s>)  # So that an executable needs no DLL beside it.
  add_link_options(LINKER:--stack,8388608)  # As much as on Linux.

  enable_language(RC)
  file(CONFIGURE OUTPUT manifest.rc CONTENT "1 24 \"${CMAKE_CURRENT_LIST_DIR}/windows.manifest\"\n")
  add_library(gnomon_manifest OBJECT ${PROJECT_BINARY_DIR}/manifest.rc)
  set_target_properties(gnomon_manifest PROPERTIES COMPILE_OPTIONS "")
  set_source_files_properties(${PROJECT_BINARY_DIR}/manifest.rc PROPERTIES
    OBJECT_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/windows.manifest)
endif()
