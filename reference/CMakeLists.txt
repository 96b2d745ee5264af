set(parts base json frame)
if(NOT GNOMON_DRIVERS_ONLY)
  list(APPEND parts math png mesh scene lattice shadow raster render)
endif()

# All the parts, for a program that embeds the oracle.
add_library(gnomon_reference INTERFACE)
add_library(gnomon::reference ALIAS gnomon_reference)
foreach(part ${parts})
  add_subdirectory(${part})
endforeach()
if(NOT GNOMON_DRIVERS_ONLY)
  list(APPEND parts topology lightmaps)
endif()
foreach(part ${parts})
  target_link_libraries(gnomon_reference INTERFACE gnomon::${part})
  if(NOT GNOMON_DRIVERS_ONLY AND NOT WIN32)
    # For a user's shared object. Without the option, calls within a file could not be inlined.
    set_target_properties(gnomon_${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(gnomon_${part} PRIVATE -fno-semantic-interposition)
  endif()
endforeach()

if(NOT PROJECT_IS_TOP_LEVEL)
  # The enclosing project's warnings are not for our headers.
  target_include_directories(gnomon_reference SYSTEM INTERFACE ${PROJECT_SOURCE_DIR})
endif()
