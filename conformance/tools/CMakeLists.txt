gnomon_library(triage
  SOURCES report/bug.cc report/causes.cc report/junit.cc report/merge.cc report/page.cc
    report/page_matrix.cc report/page_parts.cc report/pictures.cc report/plane_values.cc
    report/progress.cc report/report_files.cc report/results_json.cc report/run_report.cc
    report/terminal.cc report/text.cc
    triage/bug_report.cc triage/command_text.cc triage/draw_edits.cc triage/explanation.cc
    triage/explanation_text.cc triage/frame_edits.cc triage/history.cc triage/outcome.cc
    triage/reduction.cc triage/surface_edits.cc
    triage/repro_program.cc triage/repro_trace.cc triage/repro_values.cc triage/rule_text.cc
  PUBLIC gnomon::cases gnomon::run
  PRIVATE TBB::tbb fmt::fmt gnomon::json gnomon::judge gnomon::lodepng gnomon::png gnomon::protocol
    gnomon::raster gnomon::web nlohmann_json::nlohmann_json pugixml::pugixml)

gnomon_library(diagnosis
  SOURCES diagnosis/command_knobs.cc diagnosis/diagnosis.cc diagnosis/effect.cc
    diagnosis/experiments.cc diagnosis/frame_knobs.cc diagnosis/geometry_knobs.cc
    diagnosis/inference.cc diagnosis/investigation.cc diagnosis/kinship.cc diagnosis/knobs.cc
    diagnosis/script.cc
    diagnosis/selfcheck.cc diagnosis/smallest.cc diagnosis/state_knobs.cc diagnosis/trigger.cc
  PUBLIC gnomon::triage
  PRIVATE TBB::tbb fmt::fmt gnomon::judge gnomon::raster)

gnomon_library(tools
  SOURCES runner/baseline_file.cc runner/device_run.cc runner/leaks.cc runner/processes.cc
    deqp/case_list.cc deqp/qpa_log.cc deqp/session.cc
    masks/demands.cc masks/mask_file.cc masks/mask_judge.cc masks/masked_scene.cc
    masks/culprits.cc masks/survey_frame.cc masks/volumes.cc
  PUBLIC gnomon::diagnosis gnomon::scene
  PRIVATE TBB::tbb fmt::fmt gnomon::json gnomon::judge gnomon::lodepng gnomon::png gnomon::protocol
    gnomon::raster gnomon::render gnomon::web nlohmann_json::nlohmann_json pugixml::pugixml)
foreach(library gnomon_triage gnomon_tools)
  target_compile_definitions(${library} PRIVATE GNOMON_VERSION="${PROJECT_VERSION}")
endforeach()
if(TARGET httplib::httplib)
  target_sources(gnomon_tools PRIVATE view/local_server.cc view/scene_store.cc view/viewer.cc)
  target_link_libraries(gnomon_tools PRIVATE httplib::httplib)
  target_compile_definitions(gnomon_tools PUBLIC GNOMON_HAS_VIEWER)
  add_custom_target(gnomon_view)  # For a build to name, if it must have the viewer.
elseif(NOT WIN32)
  message(STATUS "Leaving out `gnomon view`: it needs cpp-httplib")
endif()
if(TARGET gnomon-record)
  target_sources(gnomon_tools PRIVATE record/own_device.cc record/program_run.cc record/recorded_frames.cc)
  target_compile_definitions(gnomon_tools PUBLIC GNOMON_HAS_RECORDER)
endif()

add_subdirectory(diagnosis)
add_subdirectory(web)
add_subdirectory(report)
add_subdirectory(runner)
add_subdirectory(masks)
add_subdirectory(triage)
if(GNOMON_TESTS)
  add_subdirectory(record/test)
endif()
add_subdirectory(cli)
add_subdirectory(web/test)
add_subdirectory(matrix)
add_subdirectory(parser_fuzz)
