#include "conformance/judge/possibility.h"

#include "conformance/judge/blending.h"
#include "reference/frame/stencil_rules.h"

namespace gnomon {
namespace {

// More than this are merged into their hull, which bounds the time and only permits more.
constexpr std::size_t kMaxPossibilities = 32;

void ApplyFace(const Fragment& fragment, const StencilFace& face, const Outcomes& depth_test,
               const Possibility& before, Possibilities& after) {
  StencilSet failed;
  StencilSet passed;
  before.stencil.ForEach([&](std::uint8_t value) {
    const Fates fates = FatesOf({.may_pass = true}, face, value, [&] { return depth_test; });
    for (const Fates fate : {kFailsStencil, kFailsDepth, kPassesAll}) {
      if ((fates & fate) == 0) continue;
      (fate == kPassesAll ? passed : failed).Insert(ApplyStencilOp(face, OpOf(face, fate), value));
    }
  });
  if (!failed.empty()) Include(after, {before.visible, before.depth, before.color, failed});
  if (passed.empty()) return;

  const DrawRules& rules = fragment.rules();
  Possibility written{before.visible, before.depth,
                      Blended(rules.state, fragment.color, before.color), passed};
  if (rules.depth_write) {
    written.visible = fragment.surface;
    written.depth = fragment.depth;
    const auto passing = static_cast<Orders>(rules.depth_compare);
    if ((passing & kGreater) == 0) written.depth.hi = std::min(written.depth.hi, before.depth.hi);
    if ((passing & kLess) == 0) written.depth.lo = std::max(written.depth.lo, before.depth.lo);
  }
  Include(after, written);
}

}  // namespace

void Include(Possibilities& all, const Possibility& one) {
  for (Possibility& other : all) {
    if (other.visible != one.visible ||
        (other.stencil != one.stencil && other.color != one.color)) {
      continue;
    }
    other.depth = Hull(other.depth, one.depth);
    other.color = Hull(other.color, one.color);
    other.stencil |= one.stencil;
    return;
  }
  all.push_back(one);
  if (all.size() > kMaxPossibilities) all = {HullOf(all)};
}

Possibility HullOf(const Possibilities& all) {
  assert(!all.empty());
  Possibility hull = all.front();
  for (const Possibility& each : all) {
    if (each.visible != hull.visible) hull.visible = {};
    hull.depth = Hull(hull.depth, each.depth);
    hull.color = Hull(hull.color, each.color);
    hull.stencil |= each.stencil;
  }
  return hull;
}

Orders OrdersLeftBy(const TestedSurfaces& tested, const Fragment& fragment) {
  Orders open = kLess | kEqual | kGreater;
  if (fragment.stray) return open;
  for (const Drawn& surface : tested.surfaces) {
    if (surface.triangle != fragment.surface.triangle) continue;
    const Orders orders =
        OrdersOfTwins(fragment.rules(), *surface.rules, fragment.at_planes, fragment.may_lose_bias);
    if ((orders & tested.passing) == 0) open &= ~tested.passing;
  }
  return open;
}

bool IsVisible(const Fragment& fragment, const Possibility& possibility) {
  const Drawn& visible = possibility.visible;
  if (fragment.stray) return false;
  if (visible.rules == nullptr || visible.triangle != fragment.surface.triangle) return false;
  // Cut in one draw and whole in the other, it is snapped at other corners.
  return !fragment.at_planes ||
         visible.rules->state.depth.clamp == fragment.rules().state.depth.clamp;
}

void ApplyFragment(const Fragment& fragment, Orders open, const Possibility& before,
                   Possibilities& after) {
  const DrawRules& rules = fragment.rules();
  const Orders orders = open & OrdersAgainst(fragment, before.depth, before.visible);
  const Outcomes dropping = rules.DroppingTests(before.depth, fragment.may_be_discarded);
  if (orders == 0 || dropping.may_fail) Include(after, before);
  if (orders == 0 || !dropping.may_pass) return;

  for (const int sign : {1, -1}) {
    if (sign != fragment.sign && !fragment.facing_unsure) continue;
    if (rules.Culls(sign)) {
      Include(after, before);
      continue;
    }
    StencilFace face = rules.FaceOf(sign);
    const auto own = static_cast<std::uint8_t>(face.reference);
    const auto [first, last] = fragment.references.value_or(Range<std::uint8_t>{own, own});
    for (face.reference = first; face.reference <= last; ++face.reference) {
      ApplyFace(fragment, face, OutcomesOf(rules.depth_compare, orders), before, after);
    }
  }
}

}  // namespace gnomon
