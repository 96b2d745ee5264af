#include "conformance/judge/freedoms.h"

#include <algorithm>
#include <cmath>

namespace gnomon {
namespace {

Interval BiasStep(BiasUnit unit, DepthFormat format) {
  // A float near 1 has 24 bits.
  const int bits = IsFloat(format) ? 24 : InfoOf(format).depth_bits;
  const double step = std::ldexp(1.0, -bits);
  const double exact = 1.0 / ((1 << bits) - 1);
  switch (unit) {
    case BiasUnit::kOneStep: return {exact, exact};
    case BiasUnit::kOneOrTwoSteps: return {step, 2 * step};
    // No limit is stated. At 16 bits, Mesa's drivers for AMD take four steps.
    case BiasUnit::kDevicesChoice: return {step, std::max(4 * exact, 1e-5)};
  }
  return {};
}

}  // namespace

Freedoms FreedomsOf(const DeviceProfile& profile, const Target& target) {
  const ApiRules& api = RulesOf(profile.api);
  const DepthFormat format = DepthFormatOf(target, profile);
  const double grid = std::ldexp(1.0, -std::min(profile.subpixel_bits, kMostSubpixelBitsJudged));
  const int texel_bits =
      api.subtexel_bits > 0 ? api.subtexel_bits : std::min(profile.subtexel_bits, 8);
  const bool follows_depth = IsFloat(format) && api.float_bias_follows_depth;
  // Where a bias is only added in float32, the two interpolations may round towards each other by
  // half a step each. In fixed point the sum may lose another half, and the two conversions 0.6
  // each.
  const int lost_if_only_added = follows_depth ? 1 : 2;
  return {.api = api,
          .format = format,
          .storage = format,
          .grid = grid,
          .snap = api.snap_error * grid,
          .texel_snap = std::ldexp(1.0, -texel_bits),
          .rounding = api.rounds_to_nearest ? Rounding::kNearest : Rounding::kEitherNeighbour,
          .bias_step = BiasStep(api.bias_unit, format),
          .bias_step_follows_depth = follows_depth,
          .bias_steps_lost = api.bias_keeps_apart ? 0 : lost_if_only_added,
          .shading_reach = target.samples > 1 && !api.shades_at_center ? 0.5 : 0};
}

}  // namespace gnomon
