set(parts base json frame)
if(NOT GNOMON_DRIVERS_ONLY)
  list(APPEND parts math png mesh scene lattice shadow lighting raster render)
endif()

# All the parts, for a program that embeds the oracle.
add_library(gnomon_reference INTERFACE)
add_library(gnomon::reference ALIAS gnomon_reference)
foreach(part ${parts})
  add_subdirectory(${part})
  target_link_libraries(gnomon_reference INTERFACE gnomon::${part})
endforeach()

if(NOT PROJECT_IS_TOP_LEVEL)
  # The enclosing project's warnings are not for our headers.
  target_include_directories(gnomon_reference SYSTEM INTERFACE ${PROJECT_SOURCE_DIR})
endif()
