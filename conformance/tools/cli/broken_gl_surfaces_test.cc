// The bugs of broken_gl_driver that need samples, surfaces, a window or the core profile.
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
});

class BrokenGlSurfaces : public ProgramTest {};

TEST_F(BrokenGlSurfaces, EachBugFailsItsCase) {
  for (const auto& [bug, by_case] : kCatches) {
    const std::string driver =
        ShellCommand({GNOMON_BINARY_DIR "/tests/broken_gl_driver", "--device", bug});
    EXPECT_EQ(Gnomon({"run", by_case, "--driver-command", driver, "--no-diagnosis"}), 1) << bug;
    EXPECT_THAT(out, testing::HasSubstr("wrong pixel")) << bug;
  }
}

TEST_F(BrokenGlSurfaces, TheCasesPassWithNoBug) {
  Words run{"run", "--driver", "osmesa", "--no-diagnosis"};
  for (const Catch& each : kCatches) run.emplace_back(each.by_case);
  EXPECT_EQ(Gnomon(run), 0) << out;
}

}  // namespace
}  // namespace gnomon
