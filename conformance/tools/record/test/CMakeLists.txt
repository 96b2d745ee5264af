# The programs that cli/record_command_test.cc records. It fails without any of them.
find_library(GNOMON_OPENGL_LIBRARY OpenGL)
find_library(GNOMON_IRRLICHT_LIBRARY Irrlicht)
add_custom_target(recorded_programs)
if(GNOMON_OPENGL_LIBRARY AND GNOMON_EGL_LIBRARY)
  gnomon_test_program(shadow_program SOURCES shadow_program.cc shadow_setting.cc
    LIBRARIES gnomon_options ${GNOMON_OPENGL_LIBRARY} ${GNOMON_EGL_LIBRARY} ${CMAKE_DL_LIBS} -pthread)
  target_compile_definitions(shadow_program PRIVATE EGL_NO_X11)
  add_library(lossy_layer MODULE lossy_layer.cc)
  set_target_properties(lossy_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(lossy_layer PRIVATE gnomon_options ${CMAKE_DL_LIBS})
  add_dependencies(recorded_programs shadow_program lossy_layer)
endif()
if(GNOMON_IRRLICHT_LIBRARY)
  gnomon_test_program(irrlicht_program SOURCES irrlicht_program.cc
    LIBRARIES ${GNOMON_IRRLICHT_LIBRARY})
  set_target_properties(irrlicht_program PROPERTIES CXX_STANDARD 17)  # Its headers are not C++20.
  add_dependencies(recorded_programs irrlicht_program)
endif()
