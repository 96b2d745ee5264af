// The diagnosis names the trigger of each real bug of docs/devices.md, and of those that
// broken_gl_driver imitates.
#include <nlohmann/json.hpp>

#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

struct NamedBug {
  const char* name;
  const char* driver;  // Null for the bug of that name in broken_gl_driver.
  const char* by_case;
  const char* claim;  // An expression.
};

class NamedBugs : public ProgramTest, public testing::WithParamInterface<NamedBug> {};

TEST_P(NamedBugs, IsCaughtAndItsTriggerIsNamed) {
  const NamedBug& bug = GetParam();
  Words run{"run",  bug.by_case, "--diagnosis-seconds",
            "3600", "--driver",  bug.driver == nullptr ? "" : bug.driver};
  if (bug.driver == nullptr) {
    run.resize(4);
    run.insert(run.end(),
               {"--driver-command",
                ShellCommand({GNOMON_BINARY_DIR "/tests/broken_gl_driver", "--device", bug.name})});
  }
  ASSERT_EQ(Gnomon(run), 1) << err;
  const nlohmann::json results = nlohmann::json::parse(Contents("gnomon-out/results.json"));
  ASSERT_EQ(results["bugs"].size(), 1) << out;
  EXPECT_THAT(results["diagnosis"][0].get<std::string>(), testing::ContainsRegex(bug.claim));
}

std::string NameOfBug(const testing::TestParamInfo<NamedBug>& info) { return info.param.name; }

constexpr const char* kSoftpipe = "osmesa:softpipe";
constexpr const char* kLavapipe = "vulkan:lavapipe";
constexpr const char* kSwiftShader = "vulkan:swiftshader";

// One triangle in place of a draw's own has no shared edge, but neither has it what the other bugs
// need.
TEST_F(NamedBugs, OtherTrianglesDoNotMakeOneBugOfThree) {
  ASSERT_EQ(Gnomon({"run", "ties.shared.long_edge", "depth.clamp.to_range", "output.depth.clamped",
                    "--diagnosis-seconds", "3600", "--driver", kSoftpipe}),
            1);
  EXPECT_EQ(nlohmann::json::parse(Contents("gnomon-out/results.json"))["bugs"].size(), 3) << out;
}

INSTANTIATE_TEST_SUITE_P(
    Real, NamedBugs,
    testing::Values(
        NamedBug{"scissor_leak", "osmesa:llvmpipe", "pairs.sample_mask.00",
                 "^Trigger: with samples=4, a draw with scissor_test=true\\."},
        NamedBug{"fetch_of_level", "gles:llvmpipe", "fetch.depth.level",
                 "a level above 0.*a fetch"},
        NamedBug{"copy_of_one_aspect", kLavapipe, "transfer.copy.whole.depth",
                 "a transfer with only one of.*acts as one with depth and stencil"},
        NamedBug{"resolve_of_layer", kLavapipe, "samples.4.pass_resolve.layer",
                 "a layer above 0.*a pass with a resolve"},
        NamedBug{"input_attachment", kLavapipe, "fetch.depth.input_attachment",
                 "fetch.input_attachment=true"},
        NamedBug{"dynamic_blend", kLavapipe, "path.dynamic_state.pass.in_turn.same_state",
                 "dynamic_state.*no color attachment.*color_mask acts as none"},
        NamedBug{"unattached_aspect", kLavapipe, "pass.one_aspect.depth.load",
                 "a pass with only one of.*acts as one with depth and stencil"},
        NamedBug{"swizzle", kLavapipe, "fetch.depth.swizzle", "fetch.swizzle=a,"},
        NamedBug{"multiview", kLavapipe, "pass.multiview.clipped",
                 "a view of several layers.*a corner beside the view"},
        NamedBug{"cracks", kSoftpipe, "ties.shared.long_edge", "triangles that share an edge"},
        NamedBug{"near_clamp", kSoftpipe, "depth.clamp.near",
                 "before the near plane.*depth.clamp=true"},
        NamedBug{"initial_bounds", kSoftpipe, "depth.bounds.initial",
                 "depth.bounds_test=true.*it is lost"},
        NamedBug{"d16", kSoftpipe, "pass.format.d16", "format=d16.*a sloped depth"},
        NamedBug{"masked_clear", "gl:zink", "clear.masked.high_bit",
                 "stencil_mask!=255.*stencil acts as 0"},
        NamedBug{"float_bias", "gl:zink", "pass.bias.d32f",
                 "format=d32f.*bias_constant is doubled"},
        NamedBug{"sample_depth", kSwiftShader, "samples.4.coverage", "samples=4.*a sloped depth"},
        NamedBug{"stencil_output", kSwiftShader, "alone.stencil_output",
                 "stencil_output.*acts as replace"},
        NamedBug{"resolve_area", kSwiftShader, "samples.4.pass_resolve.area",
                 "a pass with a resolve and an area"},
        NamedBug{"bounds_fail", kSwiftShader, "depth.bounds.depth_test_on",
                 "depth.bounds_test=true.*on_depth_fail!=keep"},
        NamedBug{"bias_step", kSwiftShader, "alone.depth.bias_constant",
                 "a sloped depth.*bias_constant is halved"},
        NamedBug{"w_zero", kSwiftShader, "geometry.w_zero.depth", "a corner at w = 0"},
        NamedBug{"overflow", kSwiftShader, "geometry.w_near_zero.oblique.right",
                 "millions of views away.*it is lost"}),
    NameOfBug);

INSTANTIATE_TEST_SUITE_P(
    Imitated, NamedBugs,
    testing::Values(
        NamedBug{"wrap", nullptr, "stencil.ops.incr_wrap", "\\(F9\\)"},
        NamedBug{"write_mask", nullptr, "stencil.per_face.write_mask", "\\(F6\\)"},
        NamedBug{"clear", nullptr, "clear.rect.all", "\\(F17\\)"},
        NamedBug{"skip", nullptr, "facing.cull_back.ccw", "\\(F29\\)"},
        NamedBug{"slope", nullptr, "depth.bias.slope.nearer", "\\(F34\\)"},
        NamedBug{"invert", nullptr, "pairs.core.02",
                 "on_depth_fail=invert and blend!=off.*acts as zero"},
        NamedBug{"equal", nullptr, "pairs.core.00",
                 "cull.*compare=greater_equal.*acts as greater\\."},
        NamedBug{"top_bit", nullptr, "pairs.clamp.00", "scissor_test=true"},
        NamedBug{"last_triangle", nullptr, "pairs.clamp.00", "indices.*depth.clamp=true"},
        NamedBug{"turn", nullptr, "pairs.core.00",
                 "a depth value and no stencil value.*front_face acts as ccw"},
        NamedBug{"direction_forgotten", nullptr, "history.format.d16",
                 "compare=equal.never.*\\) is lost"},
        NamedBug{"always_keeps_coarse", nullptr, "history.format.d32fs8",
                 "compare=always.not_equal.*\\) is lost"},
        NamedBug{"clear_keeps_coarse", nullptr, "history.between.clears.01",
                 "a draw.*a clear with a depth value.*\\) is lost"},
        NamedBug{"masked_draw_culls", nullptr, "history.opacity.05",
                 "over the whole view.*color_mask"},
        NamedBug{"blend_keeps_coarse", nullptr, "history.opacity.00", "a draw.*blend!=off.*a draw"},
        NamedBug{"back_face_early", nullptr, "history.faces.02",
                 "stencil.back.on_depth_fail!=keep"},
        NamedBug{"odd_size_early", nullptr, "history.odd_target", "an odd .*a pass break"},
        NamedBug{"constant_stencil", nullptr, "history.surfaces.layers",
                 "a layer above 0.*a clear with a stencil value"},
        NamedBug{"idle_aspect", nullptr, "clear.twice.across_a_break",
                 "a pass break.*no stencil value.*the stencil is 0"},
        NamedBug{"stored_clear", nullptr, "history.whole.masks",
                 "a clear.*no .* value.*a depth value, a stencil value"},
        NamedBug{"cleared_blocks", nullptr, "pairs.clamp.00", "a rectangle.*no rectangle"},
        NamedBug{"queued_clears", nullptr, "history.two_clears.00", "a rectangle.*a rectangle"},
        NamedBug{"idle_face", nullptr, "history.faces.00", "\\(3\\) a draw.*two_sided=true"},
        NamedBug{"stale_early", nullptr, "history.size.7x5",
                 "stencil.test=false.*on_depth_fail acts as keep"},
        NamedBug{"discard_writes_stencil", nullptr, "history.across.break.01",
                 "depth.write=false.*alpha.compare"},
        NamedBug{"clear_under_masks", nullptr, "history.masked_clears",
                 "stencil_mask.*read_mask.*no stencil value"},
        NamedBug{"thin_range", nullptr, "depth.range.thin",
                 "empty depth range.*clamp acts as true"}),
    NameOfBug);

}  // namespace
}  // namespace gnomon
