gnomon_library(judge HOT
  SOURCES band.cc band_judge.cc blending.cc cause_of_doubt.cc doubt.cc fetch_bounds.cc finding_text.cc
    footprint.cc footprint_depth.cc freedoms.cc geometry.cc judge.cc margins.cc permitted.cc
    possibility.cc rules.cc shading.cc slice_store.cc triangle_stages.cc
  PUBLIC Boost::headers gnomon::frame
  PRIVATE fmt::fmt TBB::tbb)
# Nothing reads the floating-point flags, and g++ vectorises no loop with a clamp while they count.
target_compile_options(gnomon_judge PRIVATE -fno-trapping-math)
gnomon_test(judge SOURCES judge_test.cc margins_test.cc segments_test.cc
  LIBRARIES gnomon::judge gnomon::protocol random_frame gnomon::raster)
gnomon_test(material_verdicts LABEL system SOURCES material_verdicts_test.cc
  LIBRARIES gnomon::judge gnomon::reference)
