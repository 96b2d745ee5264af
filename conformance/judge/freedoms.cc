#include "conformance/judge/freedoms.h"

#include <algorithm>
#include <cmath>

namespace gnomon {
namespace {

// For float depth the step is the last place of the deepest corner.
bool StepFollowsDepth(std::optional<Api> api, DepthFormat format) {
  return format == DepthFormat::kD32FS8 && api != Api::kDirect3d9;
}

Interval BiasStep(std::optional<Api> api, DepthFormat format) {
  if (StepFollowsDepth(api, format)) return {0, 0x1p-23};
  // OpenGL leaves the step to the device, and asks of arithmetic about one part in 10^5.
  if (api == Api::kOpenGl) return {0x1p-24, 1e-5};
  return {0x1p-24, 0x1p-23};
}

}  // namespace

Freedoms FreedomsOf(const DeviceProfile& profile, const Target& target) {
  // With more than eight bits, a float could not hold every grid point of the largest target.
  const double grid = std::ldexp(1.0, -std::min(profile.subpixel_bits, 8));
  const bool direct3d11 = profile.api == Api::kDirect3d11;
  const DepthFormat format = DepthFormatOf(target, profile);
  return {.grid = grid,
          .snap = direct3d11 ? 0.6 * grid : grid,
          .top_left_ties = profile.api != Api::kOpenGl && profile.api != Api::kVulkan,
          .texel_snap = direct3d11 ? 0x1p-8 : 0x1p-4,
          .bias_step = BiasStep(profile.api, format),
          .bias_step_follows_depth = StepFollowsDepth(profile.api, format),
          .clamps_biased_corners = profile.api == Api::kOpenGl || profile.api == Api::kDirect3d9,
          .loses_depth_biased_out_of_range = profile.api == Api::kVulkan,
          .format = format};
}

}  // namespace gnomon
