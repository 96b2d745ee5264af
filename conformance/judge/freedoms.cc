#include "conformance/judge/freedoms.h"

#include <algorithm>
#include <cmath>

namespace gnomon {
namespace {

// For float depth the step is the last place of the deepest corner.
bool StepFollowsDepth(std::optional<Api> api, DepthFormat format) {
  return format == DepthFormat::kD32FS8 && api != Api::kDirect3d9;
}

Interval BiasStep(std::optional<Api> api) {
  if (api == Api::kDirect3d11) return {1.0 / kMaxD24, 1.0 / kMaxD24};
  // OpenGL leaves the step to the device, and asks of arithmetic about one part in 10^5.
  if (api == Api::kOpenGl) return {0x1p-24, 1e-5};
  return {0x1p-24, 0x1p-23};
}

// OpenGL and Vulkan define a step as enough to keep two depths apart. Direct3D only adds it in
// float32. The two interpolations may then round towards each other by half a step each. In fixed
// point, the sum's rounding may take another half, and the two conversions 0.6 each.
int BiasStepsLost(std::optional<Api> api, DepthFormat format) {
  if (api != Api::kDirect3d9 && api != Api::kDirect3d11) return 0;
  return StepFollowsDepth(api, format) ? 1 : 2;
}

// OpenGL and Direct3D 9 state no precision, and get the least that Vulkan permits.
double TexelSnap(const DeviceProfile& profile) {
  if (profile.api == Api::kDirect3d11) return 0x1p-8;
  return std::ldexp(1.0, -std::min(profile.subtexel_bits, 8));
}

}  // namespace

Freedoms FreedomsOf(const DeviceProfile& profile, const Target& target) {
  const double grid = std::ldexp(1.0, -std::min(profile.subpixel_bits, kMostSubpixelBitsJudged));
  const bool direct3d11 = profile.api == Api::kDirect3d11;
  const DepthFormat format = DepthFormatOf(target, profile);
  return {.grid = grid,
          .snap = direct3d11 ? 0.6 * grid : grid,
          .top_left_ties = profile.api != Api::kOpenGl && profile.api != Api::kVulkan,
          .texel_snap = TexelSnap(profile),
          .rounding = direct3d11 ? Rounding::kNearest : Rounding::kEitherNeighbour,
          .bias_step = BiasStep(profile.api),
          .bias_step_follows_depth = StepFollowsDepth(profile.api, format),
          .bias_steps_lost = BiasStepsLost(profile.api, format),
          .slope_may_be_length = !direct3d11,
          .clamps_biased_corners = profile.api == Api::kOpenGl || profile.api == Api::kDirect3d9,
          .always_clamps_to_range = direct3d11,
          .loses_depth_biased_out_of_range = profile.api == Api::kVulkan,
          .format = format};
}

}  // namespace gnomon
