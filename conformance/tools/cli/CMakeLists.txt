gnomon_program(gnomon
  command_line.cc completion.cc grammar.cc main.cc options.cc subject.cc

  deqp_command.cc devices_command.cc explain_command.cc frame_command.cc
  fuzz_command.cc goldens_command.cc judge_command.cc list_command.cc mesh_command.cc
  record_command.cc reduce_command.cc render_command.cc report_command.cc run_command.cc
  selfcheck_command.cc view_command.cc)
target_link_libraries(gnomon PRIVATE
  gnomon::cases gnomon::run gnomon::tools gnomon::mesh
  gnomon::raster
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
target_compile_definitions(gnomon PRIVATE GNOMON_VERSION="${PROJECT_VERSION}")

# The main job needs these; the target `drivers` builds all.
add_dependencies(gnomon gnomon-driver-reference)
foreach(part gnomon-driver-osmesa gnomon-record)
  if(TARGET ${part})
    add_dependencies(gnomon ${part})
  endif()
endforeach()

if(NOT GNOMON_TESTS)
  return()
endif()

gnomon_test_program(scripted_driver SOURCES scripted_driver.cc LIBRARIES gnomon::driver_common gnomon::raster)

if(TARGET gnomon::osmesa)
  gnomon_test_program(broken_gl_driver
    SOURCES broken_gl_driver.cc broken_gl_hooks.cc broken_gl_attachment_bugs.cc
      broken_gl_context_bugs.cc broken_gl_sample_bugs.cc broken_gl_shader_bugs.cc
      broken_gl_state_bugs.cc broken_gl_transfer_bugs.cc broken_gl_window_bugs.cc
      broken_gl_watcher.cc broken_gl_coarse_depth_bugs.cc broken_gl_memory_bugs.cc
      broken_gl_spare.cc broken_gl_pass.cc broken_gl_opening_clear_bugs.cc
      broken_gl_lost_clear_bugs.cc broken_gl_load_store_bugs.cc broken_gl_fast_clear_bugs.cc
      broken_gl_register_bugs.cc broken_gl_culling_bugs.cc broken_gl_stencil_blit_bugs.cc
    LIBRARIES gnomon::osmesa)
  add_dependencies(scripted_driver broken_gl_driver)
endif()

gnomon_test(cli LABEL system
  SOURCES commands_test.cc compatibility_test.cc deqp_command_test.cc device_options_test.cc evidence_test.cc
    false_cause_test.cc farm_test.cc long_run_test.cc
    faults_command_test.cc fuzz_command_test.cc goldens_command_test.cc input_mistakes_test.cc
    input_variants_test.cc judge_command_test.cc limits_test.cc option_mistakes_test.cc
    outputs_test.cc processes_test.cc
    render_command_test.cc run_command_test.cc terminal_test.cc triage_commands_test.cc
  LIBRARIES gnomon::cases gnomon::protocol gnomon::tools nlohmann_json::nlohmann_json
    pugixml::pugixml
  NEEDS drivers example_driver gnomon misbehaving_driver scripted_driver)
if(TARGET broken_gl_driver)
  target_sources(cli_test PRIVATE broken_gl_catches_test.cc named_bugs_test.cc)
endif()
if(TARGET example-engine)
  target_sources(cli_test PRIVATE example_engine_test.cc)
  add_dependencies(cli_test example-engine)
endif()

gnomon_test(reproducer LABEL system SOURCES reproducer_test.cc
  LIBRARIES gnomon::cases gnomon::protocol gnomon::tools
  NEEDS drivers gnomon scripted_driver)

gnomon_test(record LABEL system SOURCES record_command_test.cc
  LIBRARIES gnomon::protocol gnomon::tools
  NEEDS drivers gnomon recorded_programs)

gnomon_test(model_files LABEL system SOURCES model_files_test.cc
  LIBRARIES gnomon::protocol gnomon::reference gnomon::tools nlohmann_json::nlohmann_json
  NEEDS gnomon)

add_test(NAME Suite.TheOracleMatchesItsGoldens COMMAND gnomon goldens check)
add_test(NAME Suite.PassesOnTheReference COMMAND gnomon run --driver reference --out reference)
add_test(NAME Suite.CatchesEveryListedAndGeneratedFault COMMAND gnomon selfcheck)
set_tests_properties(Suite.TheOracleMatchesItsGoldens Suite.PassesOnTheReference
  Suite.CatchesEveryListedAndGeneratedFault
  PROPERTIES LABELS system TIMEOUT 600)

# The whole suite on one device, which must be the one that baselines/NAME.txt names. The remaining
# arguments are variables.
function(gnomon_device_test name driver)
  set(baseline ${PROJECT_SOURCE_DIR}/baselines/${name}.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${baseline})
  file(STRINGS ${baseline} device REGEX "^# device: ")
  string(REPLACE "# device: " "" device "${device}")
  if(driver MATCHES "^(gl|vulkan)")  # Under Wine, gnomon starts a display itself.
    set(display ${PROJECT_SOURCE_DIR}/cmake/test/with_display)
  endif()
  add_test(NAME Suite.MatchesTheBaselineOf_${name}
    COMMAND ${display} $<TARGET_FILE:gnomon> run --driver ${driver} --expect-device "${device}" --baseline ${baseline}
            --jobs 1 --no-diagnosis --out ${name})
  set_tests_properties(Suite.MatchesTheBaselineOf_${name} PROPERTIES
    LABELS system TIMEOUT 900 COST 100 ENVIRONMENT "${ARGN}")
endfunction()

gnomon_device_test(osmesa-llvmpipe osmesa:llvmpipe)
gnomon_device_test(osmesa-softpipe osmesa:softpipe)
gnomon_device_test(gl-llvmpipe gl:llvmpipe)
gnomon_device_test(gl-llvmpipe-2.1 gl:llvmpipe
  MESA_GL_VERSION_OVERRIDE=2.1 MESA_GLSL_VERSION_OVERRIDE=120 MESA_EXTENSION_MAX_YEAR=2005
  "MESA_EXTENSION_OVERRIDE=-GL_ARB_framebuffer_object -GL_ARB_depth_clamp")
gnomon_device_test(gl-zink gl:zink)
gnomon_device_test(gles-llvmpipe gles:llvmpipe)
gnomon_device_test(gles-llvmpipe-2.0 gles:llvmpipe
  MESA_GLES_VERSION_OVERRIDE=2.0 MESA_EXTENSION_MAX_YEAR=2007)
gnomon_device_test(vulkan-lavapipe vulkan:lavapipe GNOMON_VULKAN_VALIDATE=1)
gnomon_device_test(vulkan-swiftshader vulkan:swiftshader GNOMON_VULKAN_VALIDATE=1)
gnomon_device_test(winvulkan-wine winvulkan:lavapipe)
foreach(driver d3d8 d3d9 d3d11 d3d12 wgl)
  gnomon_device_test(${driver}-wine ${driver})
endforeach()
