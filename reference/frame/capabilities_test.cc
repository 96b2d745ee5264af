#include "reference/frame/capabilities.h"

#include <gtest/gtest.h>

namespace gnomon {
namespace {

Frame With(const State& state) {
  return {.target = {64, 64}, .commands = {SetState{state}, Capture{"end", {.stencil = true}}}};
}

TEST(Unsupported, NamesEveryMissingCapability) {
  const Frame frame = With(
      {.depth = {.bounds_test = true}, .stencil = {.two_sided = true, .back = {.write_mask = 1}}});
  EXPECT_EQ(
      WhyUnsupported(frame, {.capabilities = {Capability::kTwoSidedStencil, Capability::kD24S8}}),
      "needs per_face_stencil_values, depth_bounds");
  EXPECT_EQ(WhyUnsupported(frame, OracleProfile()), std::nullopt);
}

TEST(Unsupported, IsNotTheVerdictForStateThatIsSwitchedOff) {
  const Frame frame = With({.stencil = {.back = {.reference = 3}}, .scissor = {1, 1, 2, 2}});
  EXPECT_EQ(WhyUnsupported(frame, {.capabilities = {Capability::kD24S8}}), std::nullopt);
  EXPECT_EQ(WhyUnsupported(frame, {}), "needs a stencil buffer");
}

TEST(Unsupported, CoversOtherApisLargeTargetsAndDepthAlone) {
  Frame frame = With({});
  EXPECT_EQ(WhyUnsupported(frame, {.max_image_size = 32}), "needs images of 64 pixels");
  frame.commands.back() = Capture{"end", {.depth = true}};
  EXPECT_EQ(WhyUnsupported(frame, {}), "needs depth_readback");
  frame.api = Api::kDirect3d9;
  EXPECT_EQ(WhyUnsupported(frame, {.api = Api::kVulkan}), "applies to d3d9 only");
}

}  // namespace
}  // namespace gnomon
