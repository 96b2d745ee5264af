#include "conformance/judge/rules.h"

#include <cstdlib>

#include "reference/frame/api_rules.h"
#include "reference/frame/fields.h"

namespace gnomon {
namespace {

constexpr FieldSet kShortcutFields = kVersion1Fields;

bool Counts(const StencilFace& face) {
  const auto counts = [](StencilOp op) { return op == StencilOp::kKeep || StepOf(op) != 0; };
  return face.write_mask == 0xff && counts(face.on_depth_fail) && counts(face.on_pass);
}

PassKind KindOf(const DrawRules& rules) {
  if (!rules.takes_shortcuts || rules.front.compare != Compare::kAlways ||
      rules.back.compare != Compare::kAlways || rules.state.alpha.compare != Compare::kAlways) {
    return PassKind::kOther;
  }
  if (!rules.depth_write) {
    const bool counts = !rules.WritesColor() && Counts(rules.front) && Counts(rules.back);
    return counts ? PassKind::kCounts : PassKind::kOther;
  }
  if (rules.state.depth.bounds_test) return PassKind::kOther;
  switch (static_cast<Orders>(rules.depth_compare) & ~kEqual) {
    case kLess: return PassKind::kKeepsNearest;
    case kGreater: return PassKind::kKeepsFarthest;
    default: return PassKind::kOther;
  }
}

bool Biased(const DepthState& depth) { return depth.bias_constant != 0 || depth.bias_slope != 0; }

}  // namespace

bool DrawRules::WritesStencil() const {
  const auto writes = [](const StencilFace& face) {
    return face.on_stencil_fail != StencilOp::kKeep || face.on_depth_fail != StencilOp::kKeep ||
           face.on_pass != StencilOp::kKeep;
  };
  return writes(front) || writes(back);
}

DrawRules RulesOf(const Playback& playback, const DeviceProfile& profile) {
  State state = EffectiveState(playback.state(), playback.binding());
  state.sample_mask = 0xff;
  const Frame& frame = playback.frame();
  const Freedoms freedoms = FreedomsOf(profile, playback.bound());
  const DepthState& depth = state.depth;
  DrawRules rules{.state = state,
                  .freedoms = freedoms,
                  .viewport = ViewportOf(state, playback.bound()),
                  .drawable = DrawableRect(state, playback.bound()),
                  .front = EffectiveFace(state.stencil, true, frame.api),
                  .back = EffectiveFace(state.stencil, false, frame.api),
                  .depth_compare = depth.test ? depth.compare : Compare::kAlways,
                  .depth_write = depth.test && depth.write,
                  .bounds_min = ToStored({depth.bounds_min, depth.bounds_min}, freedoms.format),
                  .bounds_max = ToStored({depth.bounds_max, depth.bounds_max}, freedoms.format),
                  .takes_shortcuts = UsesOnly(kShortcutFields, state)};
  rules.kind = KindOf(rules);
  return rules;
}

Orders OrdersOfTwins(const DrawRules& again, const DrawRules& first, bool at_planes,
                     bool may_lose_bias) {
  constexpr Orders kAny = kLess | kEqual | kGreater;
  const DepthState& a = again.state.depth;
  const DepthState& b = first.state.depth;
  if (OutputsDepth(again.state) || OutputsDepth(first.state)) {
    const bool same =
        again.state.depth_output && again.state.depth_output == first.state.depth_output &&
        a.range_min == b.range_min && a.range_max == b.range_max && a.clamp == b.clamp &&
        a.range_min <= again.state.depth_output && again.state.depth_output <= a.range_max;
    return same ? kEqual : kAny;
  }
  if (a.range_min != b.range_min || a.range_max != b.range_max) return kAny;
  if (a.clamp != b.clamp && (at_planes || (may_lose_bias && (Biased(a) || Biased(b))))) return kAny;

  // Only the constant bias can keep two depths apart, since the slope may be 0.
  const Orders by_constant = OrdersOf<int>({a.bias_constant, a.bias_constant},  //
                                           {b.bias_constant, b.bias_constant});
  const Orders by_slope = OrdersOf<float>({a.bias_slope, a.bias_slope},  //
                                          {b.bias_slope, b.bias_slope});
  const Orders directions = (by_constant | by_slope) & ~kEqual;
  if (directions == (kLess | kGreater)) return kAny;
  const bool too_few =
      std::abs(std::int64_t{a.bias_constant} - b.bias_constant) <= again.freedoms.bias_steps_lost;
  return too_few || may_lose_bias ? directions | kEqual : directions;
}

}  // namespace gnomon
