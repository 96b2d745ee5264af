add_subdirectory(../masks masks)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/engine ${PROJECT_BINARY_DIR}/examples/engine)
target_sources(gnomon_report PRIVATE ../report/before_and_after.cc)
target_sources(gnomon PRIVATE judge_command.cc)
target_link_libraries(gnomon PRIVATE gnomon::masks)

gnomon_test(own_scenes LABEL system
  SOURCES goldens_command_test.cc judge_command_test.cc
  LIBRARIES gnomon::report
  NEEDS gnomon)
if(TARGET own_scenes_test AND TARGET example-engine)
  target_sources(own_scenes_test PRIVATE example_engine_test.cc)
  add_dependencies(own_scenes_test example-engine)
endif()
