# The pages' sources become strings in the program.
set(entries "")

# Several files make one script. A page on file:// cannot import modules, so they are joined without
# their `import` lines, each after those that it uses.
function(embed name)
  set(text "")
  foreach(source ${ARGN} ${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(READ ${source} part)
    string(REGEX REPLACE "\nimport [^\n]*" "" part "${part}")
    string(APPEND text "${part}")
  endforeach()
  set(entries "${entries}{\"${name}\", R\"source(${text})source\"},\n" PARENT_SCOPE)
endfunction()

foreach(name common.css filter.html head.html inspector.html listing.html matrix.html report.css
             report.html viewer.css viewer.html)
  embed(${name})
endforeach()
set(place dom.js address.js listing.js filter.js place.js)
embed(matrix.js ${place})
embed(report.js ${place} plane.js inspector.js values.js open_case.js)
embed(viewer.js dom.js plane.js inspector.js scene.js choices.js scene_file.js camera.js controls.js
      panel.js tar.js transfers.js)
configure_file(sources.cc.in sources.cc @ONLY)
gnomon_library(web SOURCES ${CMAKE_CURRENT_BINARY_DIR}/sources.cc)
