#pragma once

#include <cstdint>

#include "conformance/judge/freedoms.h"
#include "conformance/judge/ranges.h"
#include "reference/frame/frame.h"
#include "reference/frame/stencil_rules.h"

namespace gnomon {

// Consecutive draws of one kind, other than kOther, are judged as one pass.
enum class PassKind : std::uint8_t {
  kKeepsNearest,  // Each fragment writes its depth if it is less (or equal), whatever else it does.
  kKeepsFarthest,  // The same for greater.
  kCounts,         // Fragments only add to the stencil or subtract from it.
  kOther,
};

// The state of one draw, as the judge reads it.
struct DrawRules {
  State state{};
  Rect viewport{};
  Rect drawable{};
  StencilFace front{};
  StencilFace back{};
  Compare depth_compare = Compare::kAlways;
  bool depth_write = false;
  DepthRange bounds_min{};
  DepthRange bounds_max{};
  int bias_steps_lost = 0;  // As in Freedoms.
  PassKind kind = PassKind::kOther;

  // Triangles are told apart by `sign`: 1 if clockwise in the image, else -1.
  bool IsFront(int sign) const { return (sign > 0) == (state.front_face == Winding::kClockwise); }
  const StencilFace& FaceOf(int sign) const { return IsFront(sign) ? front : back; }
  bool Culls(int sign) const { return IsCulled(state.cull, IsFront(sign)); }

  bool WritesColor() const { return state.color_mask != ColorMask::kNone; }
  bool WritesStencil() const;

  Outcomes BoundsOutcomes(const DepthRange& stored) const {
    if (!state.depth.bounds_test) return {.may_pass = true};
    return {.may_pass = stored.hi >= bounds_min.lo && stored.lo <= bounds_max.hi,
            .may_fail = stored.lo < bounds_min.hi || stored.hi > bounds_max.lo};
  }
};

DrawRules RulesOf(const State& state, const Frame& frame, const Freedoms& freedoms);

// How the depth of a triangle under `again` may compare with that of the same triangle under
// `first`, at any pixel. `at_planes` says that the near or far plane may cut it, and
// `may_lose_bias` that clamping or rounding may have taken a bias away.
Orders OrdersOfTwins(const DrawRules& again, const DrawRules& first, bool at_planes,
                     bool may_lose_bias);

}  // namespace gnomon
