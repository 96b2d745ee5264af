gnomon_library(cases
  SOURCES catalogue.cc lattice/buffer_cases.cc lattice/clear_cases.cc lattice/depth_cases.cc
    lattice/engine_cases.cc lattice/facing_cases.cc lattice/geometry_cases.cc
    lattice/relied_on_cases.cc lattice/shading_cases.cc lattice/stencil_cases.cc lattice/stock.cc
    lattice/pass_cases.cc lattice/sample_cases.cc lattice/shader_cases.cc lattice/surface_stock.cc
    lattice/transfer_cases.cc lattice/variant_cases.cc lattice/window_cases.cc
    lattice/tie_cases.cc probes/pair_row.cc probes/probe.cc probes/probe_cases.cc
    lattice/limit_cases.cc settings/settings.cc
    histories/cells.cc histories/clear_steps.cc histories/draw_steps.cc histories/families.cc
    histories/stage.cc histories/steps.cc histories/surface_steps.cc
    faults/clear_faults.cc faults/fault.cc faults/mutants.cc faults/rewriter.cc
    faults/pass_faults.cc faults/sample_faults.cc faults/stale_faults.cc faults/state_faults.cc
    faults/transfer_faults.cc faults/triangle_faults.cc
    faults/coarse_depth_faults.cc faults/memory_faults.cc faults/pass_history.cc
    fuzz/fuzz_case.cc fuzz/history_frame.cc fuzz/lattice_frame.cc fuzz/palette.cc
    fuzz/random_geometry.cc fuzz/surface_frame.cc fuzz/vertex_store.cc
  PUBLIC gnomon::frame
  PRIVATE fmt::fmt gnomon::lattice gnomon::raster gnomon::render)

add_subdirectory(settings)
add_subdirectory(faults)
add_subdirectory(histories)
add_subdirectory(fuzz)

gnomon_test(cases LABEL system
  SOURCES catalogue_test.cc ray_cast_test.cc test_support/ray_cast.cc world_cases_test.cc
    world_verdicts_test.cc
  LIBRARIES gnomon::cases gnomon::judge gnomon::pair_coverage gnomon::reference embree
    fmt::fmt)

if(GNOMON_TESTS)
  # Both versions' headers may be installed, so it is the library that decides.
  set_source_files_properties(test_support/ray_cast.cc PROPERTIES
    COMPILE_DEFINITIONS GNOMON_EMBREE_VERSION=${embree_VERSION_MAJOR})
  gnomon_library(pair_coverage SOURCES probes/pair_coverage.cc
    PUBLIC gnomon::cases gnomon::lattice fmt::fmt
    PRIVATE gnomon::judge gnomon::raster TBB::tbb)
  gnomon_test_program(make_pair_rows SOURCES probes/make_pair_rows.cc LIBRARIES gnomon::pair_coverage)
endif()
