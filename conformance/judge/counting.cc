#include "conformance/judge/counting.h"

#include <algorithm>
#include <map>

#include "reference/frame/stencil_rules.h"

namespace gnomon {
namespace {

// What a fragment adds if it covers the pixel, for each way that it may face.
struct Steps {
  Range<int> clockwise{};
  Range<int> counter_clockwise{};

  const Range<int>& Facing(int sign) const { return sign > 0 ? clockwise : counter_clockwise; }
};

Range<int> operator+(const Range<int>& a, const Range<int>& b) {
  return {a.lo + b.lo, a.hi + b.hi};
}

// Follows the operations that may run, to learn whether saturation can be left to the end.
class Saturation {
 public:
  void Note(StencilOp op) {
    saturates_ |= !KeepsOrWraps(op);
    if (StepOf(op) > 0) {
      ++rises_;
      clamps_last_ &= falls_ == 0;
    } else if (StepOf(op) < 0) {
      ++falls_;
      clamps_last_ &= !KeepsOrWraps(op);
    }
  }

  std::optional<StencilSet> Apply(const StencilSet& before, const Range<int>& sum) const {
    const Range<int> span = before.Span();
    if (saturates_ && (span.hi + rises_ > 255 || (span.lo < falls_ && !clamps_last_))) {
      return std::nullopt;
    }
    StencilSet after;
    before.ForEach([&](int value) {
      const int last = saturates_ ? sum.hi : std::min(sum.hi, sum.lo + 255);
      for (int step = sum.lo; step <= last; ++step) {
        after.Insert(static_cast<std::uint8_t>(saturates_ ? std::clamp(value + step, 0, 255)
                                                          : value + step));
      }
    });
    return after;
  }

 private:
  int rises_ = 0;
  int falls_ = 0;
  bool saturates_ = false;
  bool clamps_last_ = true;  // All increments come first, and all decrements saturate.
};

Range<int> StepRange(const DrawRules& rules, int sign, const Outcomes& depth_test, bool may_vanish,
                     Saturation& saturation) {
  if (rules.Culls(sign)) return {0, 0};
  const StencilFace& face = rules.FaceOf(sign);
  Range<int> steps = may_vanish ? Range<int>{0, 0} : Range<int>{1, -1};
  const auto note = [&](StencilOp op) {
    saturation.Note(op);
    steps = Hull(steps, {StepOf(op), StepOf(op)});
  };
  if (depth_test.may_pass) note(face.on_pass);
  if (depth_test.may_fail) note(face.on_depth_fail);
  return steps;
}

// Adds a triangle to the sum as a multiple of its winding number where it is one, and otherwise as
// anything that it may add.
void Accumulate(const Fragment& fragment, const Steps& steps, Range<int>& sum,
                NearBoundary& boundary) {
  const Range<int>& step = steps.Facing(fragment.sign);
  const Range<int>& flipped = steps.Facing(-fragment.sign);
  if (step.lo == step.hi &&
      (!fragment.facing_unsure || flipped == Range<int>{-step.lo, -step.lo})) {
    if (fragment.touch.covers) sum = sum + step;
    if (step.lo != 0) boundary.Add(fragment, step.lo * fragment.sign);
    return;
  }
  Range<int> any = fragment.facing_unsure ? Hull(step, flipped) : step;
  if (fragment.touch.near_edges != 0) any = Hull(any, {0, 0});
  sum = sum + any;
}

}  // namespace

std::optional<StencilSet> CountedStencil(std::span<const Fragment> fragments,
                                         const Possibility& before, const TestedSurfaces& tested,
                                         NearBoundary& scratch) {
  Range<int> sum;
  Saturation saturation;
  scratch.Clear();
  // A sliver in two culled passes is drawn by one or the other, so its passes are summed first.
  std::map<std::pair<TriangleId, bool>, std::pair<const Fragment*, Steps>> slivers;

  for (const Fragment& fragment : fragments) {
    const DrawRules& rules = fragment.rules();
    Orders orders = OrdersAgainst(fragment, before.depth, before.visible);
    if ((orders & tested.passing) != 0 && orders != tested.passing) {
      orders &= OrdersLeftBy(tested, fragment);
    }
    const Outcomes dropping = rules.DroppingTests(before.depth, fragment.may_be_discarded);
    if (orders == 0 || !dropping.may_pass) continue;
    const Outcomes depth_test = OutcomesOf(rules.depth_compare, orders);
    const auto step_range = [&](int sign) {
      if (sign != fragment.sign && !fragment.facing_unsure) return Range<int>{};
      return StepRange(rules, sign, depth_test, dropping.may_fail || fragment.may_vanish,
                       saturation);
    };
    const Steps steps{step_range(1), step_range(-1)};
    if (fragment.facing_unsure && !fragment.stray && rules.state.cull != CullMode::kNone) {
      auto& [first, total] = slivers[{fragment.surface.triangle, rules.state.depth.clamp}];
      first = &fragment;
      total = {total.clockwise + steps.clockwise,
               total.counter_clockwise + steps.counter_clockwise};
    } else {
      Accumulate(fragment, steps, sum, scratch);
    }
  }
  for (const auto& [key, sliver] : slivers) Accumulate(*sliver.first, sliver.second, sum, scratch);

  const int slack = scratch.Slack();
  return saturation.Apply(before.stencil, {sum.lo - slack, sum.hi + slack});
}

}  // namespace gnomon
