#include "conformance/judge/doubt.h"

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

namespace {

// The side on which a depth passes under the rules, or 0 if they keep neither extreme.
Orders PassingOrder(const DrawRules& rules) {
  if (rules.kind == PassKind::kKeepsNearest) return kLess;
  return rules.kind == PassKind::kKeepsFarthest ? kGreater : 0;
}

// Depth measured so that less always passes.
Range<std::int64_t> Ranked(const DepthRange& depth, Orders passing) {
  if (passing == kLess) return {depth.lo, depth.hi};
  return {-std::int64_t{depth.hi}, -std::int64_t{depth.lo}};
}

// Notes the surfaces that are visible, and those of the pass that may tie with what is.
void NoteTested(Doubt& doubt, std::span<const Drawn> visible_before, Orders passing) {
  TestedSurfaces& tested = doubt.tested;
  if (tested.passing != passing) tested = {.passing = passing};
  const auto enter = [&](const Drawn& surface) {
    if (std::ranges::find(tested.surfaces, surface) != tested.surfaces.end()) return;
    tested.surfaces.push_back(surface);
  };
  std::ranges::for_each(visible_before, enter);
  const DepthRange stored = HullOf(doubt.possibilities).depth;
  for (const Fragment& fragment : doubt.waiting) {
    const bool may_be_culled =
        fragment.facing_unsure && fragment.rules().state.cull != CullMode::kNone;
    if (!may_be_culled && !fragment.stray && (OrdersOf(fragment.depth, stored) & passing) != 0)
      enter(fragment.surface);
  }
}

}  // namespace

void DoubtResolver::Resolve(Doubt& doubt) {
  const DrawRules& rules = doubt.waiting.front().rules();
  if (const Orders passing = PassingOrder(rules); passing != 0) {
    // Only a surface that is visible in every possibility is known to have met the stored depth.
    const Drawn visible = HullOf(doubt.possibilities).visible;
    ApplyInOrder(doubt, doubt.tested.passing == passing);
    DropWhatIsHidden(doubt, passing);
    NoteTested(doubt, std::span(&visible, visible.rules == nullptr ? 0 : 1), passing);
  } else if (rules.kind != PassKind::kCounts || !ApplyAsCounts(doubt)) {
    ApplyInOrder(doubt, !rules.depth_write);
    if (rules.depth_write) doubt.tested = {};
  }
  doubt.waiting.clear();
}

bool DoubtResolver::ApplyAsCounts(Doubt& doubt) {
  next_.clear();
  for (Possibility possibility : doubt.possibilities) {
    const auto stencil = CountedStencil(doubt.waiting, possibility, doubt.tested, boundary_);
    if (!stencil) return false;
    possibility.stencil = *stencil;
    Include(next_, possibility);
  }
  doubt.possibilities = next_;
  return true;
}

void DoubtResolver::ApplyInOrder(Doubt& doubt, bool still_tested) {
  const TestedSurfaces none;
  const TestedSurfaces& tested = still_tested ? doubt.tested : none;
  for (std::span<const Fragment> rest = doubt.waiting; !rest.empty();) {
    const std::span<const Fragment> sheet = rest.first(SheetLength(rest));
    const auto layers =
        std::ranges::count_if(sheet, [](const Fragment& f) { return f.touch.covers; });
    if (sheet.empty() || layers > 1) {
      ApplyOneOf(rest.first(1), !rest.front().SurelyCovers(), tested, doubt.possibilities);
      rest = rest.subspan(1);
      continue;
    }
    if (layers == 1) ApplyOneOf(sheet, false, tested, doubt.possibilities);
    rest = rest.subspan(sheet.size());
  }
}

// How many of the first fragments face one way and share all their near edges, or 0. However a
// device snaps them, as many of them cover the pixel as do with no error.
std::size_t DoubtResolver::SheetLength(std::span<const Fragment> fragments) {
  constexpr std::size_t kLongest = 64;  // Keeps the search linear; a longer sheet is only looser.
  boundary_.Clear();
  for (std::size_t i = 0; i < std::min(fragments.size(), kLongest); ++i) {
    const Fragment& fragment = fragments[i];
    if (fragment.facing_unsure || fragment.may_vanish || fragment.sign != fragments[0].sign) break;
    boundary_.Add(fragment, 1);
    if (boundary_.Slack() == 0) return i + 1;
  }
  return 0;
}

void DoubtResolver::ApplyOneOf(std::span<const Fragment> choices, bool may_miss,
                               const TestedSurfaces& tested, Possibilities& possibilities) {
  open_.clear();
  for (const Fragment& choice : choices) open_.push_back(OrdersLeftBy(tested, choice));
  next_.clear();
  for (const Possibility& before : possibilities) {
    const auto visible =
        std::ranges::find_if(choices, [&](const Fragment& f) { return IsVisible(f, before); });
    if (visible != choices.end()) {
      ApplyFragment(*visible, open_[visible - choices.begin()], before, next_);
      continue;
    }
    if (may_miss) Include(next_, before);
    for (std::size_t i = 0; i < choices.size(); ++i)
      ApplyFragment(choices[i], open_[i], before, next_);
  }
  possibilities = next_;
}

// Takes the fragments from the front until they cover the pixel with every near edge cancelled.
// One of those is there on any device, so nothing behind them all is visible.
void DoubtResolver::DropWhatIsHidden(Doubt& doubt, Orders passing) {
  by_depth_.clear();
  for (const Fragment& fragment : doubt.waiting) {
    if (!fragment.may_vanish) by_depth_.push_back(&fragment);
  }
  std::ranges::sort(by_depth_, {}, [&](const Fragment* f) { return Ranked(f->depth, passing).hi; });
  boundary_.Clear();
  int layers = 0;
  for (const Fragment* fragment : by_depth_) {
    // Under culling, only a triangle of the kept facing may add to the layers.
    const int weight = fragment->rules().Culls(fragment->sign) ? -fragment->sign : fragment->sign;
    boundary_.Add(*fragment, weight);
    if (fragment->touch.covers) layers += weight * fragment->sign;
    if (layers <= boundary_.Slack()) continue;

    const std::int64_t limit = Ranked(fragment->depth, passing).hi;
    std::erase_if(doubt.possibilities,
                  [&](const Possibility& each) { return Ranked(each.depth, passing).lo > limit; });
    for (Possibility& each : doubt.possibilities) {
      if (passing == kLess) each.depth.hi = std::min(each.depth.hi, fragment->depth.hi);
      if (passing == kGreater) each.depth.lo = std::max(each.depth.lo, fragment->depth.lo);
    }
    return;
  }
}

}  // namespace gnomon
