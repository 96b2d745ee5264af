// Bugs of broken_gl_driver, each with a cheap case that catches it.
#include <array>

#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

struct Catch {
  const char* bug;
  const char* by_case;
};

constexpr auto kCatches = std::to_array<Catch>({
    {"coverage_needs_color", "samples.4.alpha_to_coverage.no_attachment"},
    {"clear_obeys_sample_mask", "pairs.sample_mask.03"},
    {"invalid_depth", "pass.ends.depth_clear_no_store"},
    {"layer_of_level", "fetch.depth.levels_and_layers"},
    {"unattached_stencil", "pass.one_aspect.depth.clear"},
    {"copy_of_samples", "transfer.copy.samples"},
    {"float_download", "transfer.readback.texture.d32fs8"},
    {"kept_stencil_view", "fetch.changes"},
    {"early_tests", "pairs.depth_output.00"},
    {"back_export", "output.stencil.reference"},
    {"window_clear", "window.clear.masked.rect"},
    {"window_masks", "window.stencil.per_face.write_mask"},
    {"window_blit", "window.blit.from.depth_stencil"},
    {"stale_bias", "pass.bias.d16"},
    {"coverage_replaces_mask", "samples.4.alpha_to_coverage.with_mask"},
    {"resolve_in_place", "samples.4.resolve.moved.depth_stencil"},
    {"scaled_blit_mask", "transfer.blit.scale.up"},
    {"upload_of_layers", "transfer.upload.layers.d32fs8"},
    {"stencil_base_level", "fetch.stencil.level"},
    {"window_buffer", "window.readback.buffer"},
    {"stale_stencil_test", "pass.in_turn.state_set_without"},
    {"stale_sample_mask", "samples.4.mask_set_without"},
    {"float_clear", "pass.area.d32fs8"},
    {"core_luminance", "path.core_profile.fetch.depth.d24s8"},
    {"late_clear", "history.untested"},
    {"late_tests", "history.across.break.01"},
    {"separate_load", "history.format.d32fs8"},
    {"load_value", "history.untested"},
    {"direct_clear", "history.whole.small_passes"},
    {"area_clear", "history.whole.areas"},
    {"second_clear", "history.surfaces.fetch"},
    {"color_load", "depth.ends"},
    {"d16_bias", "pass.bias.d16"},
    {"flushed_clear", "clear.alone_in_pass"},
    {"idle_never", "stencil.depth_test_off"},
    {"load_over_clear", "clear.whole.stencil"},
    {"read_only_load", "clear.after_depth_test"},
    {"sampled_d16_early", "samples.4.loaded_blocks.d16"},
    {"transient_depth", "pass.ends.depth_clear_no_store"},
    {"unloaded_store", "pairs.core.26"},
    {"wound_faces", "facing.two_sided.cull_none.cw"},
    {"bound_value", "history.fresh.attached.depth"},
    {"promoting_clear", "history.fresh.d16"},
    {"left_reference", "clear.keeps_state.masks"},
    {"left_masks", "history.masked_clears"},
    {"accumulated_values", "stencil.func.equal"},
    {"coverage_occludes", "history.samples.4.coverage.d24s8"},
    {"alpha_occludes", "history.format.d16"},
    {"copy_keeps_coarse", "history.transfers.d16"},
    {"mask_codes", "stencil.write_mask.each_bit"},
    {"clamp_range", "depth.clamp.to_range"},
    {"blit_brings_depth", "transfer.blit.whole.stencil"},
    {"blit_offset", "transfer.blit.rect.stencil"},
    {"blit_first_sample", "transfer.blit.samples"},
});

class BrokenGlCatches : public ProgramTest {};

TEST_F(BrokenGlCatches, EachBugFailsItsCase) {
  for (const auto& [bug, by_case] : kCatches) {
    const std::string driver =
        ShellCommand({GNOMON_BINARY_DIR "/tests/broken_gl_driver", "--device", bug});
    EXPECT_EQ(Gnomon({"run", by_case, "--driver-command", driver, "--no-diagnosis"}), 1) << bug;
    EXPECT_THAT(out, testing::HasSubstr("wrong pixel")) << bug;
  }
}

TEST_F(BrokenGlCatches, TheCasesPassWithNoBug) {
  Words run{"run", "--driver", "osmesa", "--no-diagnosis"};
  for (const Catch& each : kCatches) run.emplace_back(each.by_case);
  EXPECT_EQ(Gnomon(run), 0) << out;
}

}  // namespace
}  // namespace gnomon
