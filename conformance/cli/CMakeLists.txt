add_executable(gnomon
  data_folder.cc devices_command.cc faults_command.cc frame_command.cc goldens_command.cc list_command.cc main.cc mesh_command.cc
  open_device.cc progress.cc render_command.cc run_command.cc)
target_link_libraries(gnomon PRIVATE
  gnomon::cases gnomon::diagnosis gnomon::mesh gnomon::raster gnomon::report
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
target_compile_definitions(gnomon PRIVATE
  GNOMON_DATA_DIR="${PROJECT_SOURCE_DIR}" GNOMON_VERSION="${PROJECT_VERSION}")

# The main job needs these; the target `drivers` builds all.
add_dependencies(gnomon gnomon-driver-reference)
if(TARGET gnomon-driver-osmesa)
  add_dependencies(gnomon gnomon-driver-osmesa)
endif()

if(NOT GNOMON_TESTS)
  return()
endif()

add_executable(scripted_driver scripted_driver.cc)
set_target_properties(scripted_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(scripted_driver PRIVATE gnomon::driver_common gnomon::raster)

if(TARGET gnomon::osmesa)
  add_executable(broken_gl_driver broken_gl_driver.cc)
  set_target_properties(broken_gl_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(broken_gl_driver PRIVATE gnomon::osmesa)
  add_dependencies(scripted_driver broken_gl_driver)
endif()

gnomon_test(cli LABEL system
  SOURCES commands_test.cc device_options_test.cc faults_command_test.cc run_command_test.cc
  LIBRARIES gnomon::report nlohmann_json::nlohmann_json pugixml::pugixml
  NEEDS drivers example_driver gnomon scripted_driver)

add_test(NAME Suite.TheOracleMatchesItsGoldens COMMAND gnomon goldens check)
add_test(NAME Suite.PassesOnTheReference COMMAND gnomon run --driver reference --out reference)
add_test(NAME Suite.CatchesListedFaultsAndASampleOfGeneratedOnes COMMAND gnomon selfcheck --sample 2000)
set_tests_properties(Suite.TheOracleMatchesItsGoldens Suite.PassesOnTheReference
  Suite.CatchesListedFaultsAndASampleOfGeneratedOnes
  PROPERTIES LABELS system TIMEOUT 600)
foreach(device llvmpipe softpipe)
  add_test(NAME Suite.MatchesTheBaselineOf_${device}
    COMMAND gnomon run --driver osmesa:${device} --out ${device}
            --baseline ${PROJECT_SOURCE_DIR}/baselines/osmesa-${device}.txt)
  set_tests_properties(Suite.MatchesTheBaselineOf_${device} PROPERTIES LABELS system TIMEOUT 600)
endforeach()

add_test(NAME Pack.RunsElsewhereAndIsUnder50MB COMMAND ${PROJECT_SOURCE_DIR}/cmake/pack_test ${PROJECT_BINARY_DIR})
set_tests_properties(Pack.RunsElsewhereAndIsUnder50MB PROPERTIES LABELS system TIMEOUT 600)
