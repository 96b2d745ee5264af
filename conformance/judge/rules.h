#pragma once

#include <cassert>
#include <cstdint>

#include "conformance/judge/freedoms.h"
#include "conformance/judge/ranges.h"
#include "reference/frame/playback.h"
#include "reference/frame/stencil_rules.h"

namespace gnomon {

// Consecutive draws of one kind, other than kOther, are judged as one pass.
enum class PassKind : std::uint8_t {
  kKeepsNearest,  // Each fragment writes its depth if it is less (or equal), whatever else it does.
  kKeepsFarthest,  // The same for greater.
  kCounts,         // Fragments only add to the stencil or subtract from it.
  kOther,
};

// What may become of a fragment.
using Fates = unsigned;
inline constexpr Fates kDropped = 1;
inline constexpr Fates kFailsStencil = 2;
inline constexpr Fates kFailsDepth = 4;
inline constexpr Fates kPassesAll = 8;

constexpr bool IsSure(Fates fates) { return fates != 0 && (fates & (fates - 1)) == 0; }

// The order of the fragment tests (OpenGL 4.6, section 17.3). `dropping` is the outcome of those
// that come first and only drop the fragment. `depth_test()` is called only if it is reached.
template <class DepthTest>
[[gnu::always_inline]] inline Fates FatesOf(const Outcomes& dropping, const StencilFace& face,
                                            std::uint8_t stencil, const DepthTest& depth_test) {
  const Fates dropped = dropping.may_fail ? kDropped : 0;
  if (!dropping.may_pass) return dropped;
  if (face.compare != Compare::kAlways && !PassesStencilTest(face, stencil)) {
    return dropped | kFailsStencil;
  }
  const Outcomes depth = depth_test();
  return dropped | (depth.may_fail ? kFailsDepth : 0) | (depth.may_pass ? kPassesAll : 0);
}

inline StencilOp OpOf(const StencilFace& face, Fates fate) {
  assert(IsSure(fate));
  if (fate == kPassesAll) return face.on_pass;
  if (fate == kFailsDepth) return face.on_depth_fail;
  return fate == kFailsStencil ? face.on_stencil_fail : StencilOp::kKeep;
}

// The state of one draw, as the judge reads it.
struct DrawRules {
  State
      state{};  // The EffectiveState. A sheet that its sample mask leaves out never gets the draw.
  Freedoms freedoms{};
  Rect viewport{};
  Rect drawable{};
  StencilFace front{};
  StencilFace back{};
  Compare depth_compare = Compare::kAlways;
  bool depth_write = false;
  DepthRange bounds_min{};
  DepthRange bounds_max{};
  // Whether it uses only fields that the shortcuts take into account: kinds of pass, runs of
  // pixels, and skipping fragments that change nothing.
  bool takes_shortcuts = false;
  PassKind kind = PassKind::kOther;

  // Triangles are told apart by `sign`: 1 if clockwise in the image, else -1.
  bool IsFront(int sign) const { return (sign > 0) == (state.front_face == Winding::kClockwise); }
  const StencilFace& FaceOf(int sign) const { return IsFront(sign) ? front : back; }
  bool Culls(int sign) const { return IsCulled(state.cull, IsFront(sign)); }

  bool WritesColor() const { return state.color_mask != ColorMask::kNone; }
  bool WritesStencil() const;

  // The tests that only drop a fragment: depth bounds, and alpha, which shading has decided.
  Outcomes DroppingTests(const DepthRange& stored, bool may_fail_alpha) const {
    if (!state.depth.bounds_test) return {.may_pass = true, .may_fail = may_fail_alpha};
    return {.may_pass = stored.hi >= bounds_min.lo && stored.lo <= bounds_max.hi,
            .may_fail = may_fail_alpha || stored.lo < bounds_min.hi || stored.hi > bounds_max.lo};
  }
};

DrawRules RulesOf(const Playback& playback, const DeviceProfile& profile);

// What may be stored for a depth in the window, from a triangle's plane or from a shader. `free`
// says that it left the depth range by a bias or a shader, and not by rounding alone.
[[gnu::always_inline]] inline DepthRange StoredFor(Interval window, bool free,
                                                   const DrawRules& rules) {
  const DepthState& state = rules.state.depth;
  const Freedoms& freedoms = rules.freedoms;
  if (free && freedoms.api.loses_depth_biased_out_of_range && !state.clamp &&
      (window.lo < state.range_min || window.hi > state.range_max)) {
    window = {0, 1};
  }
  // Otherwise a device may clamp to the range or only to 0 and 1.
  const bool to_range = state.clamp || freedoms.api.always_clamps_to_range;
  const double least = to_range ? state.range_min : 0;
  const double greatest = to_range ? state.range_max : 1;
  return ToStored(
      {Clamped(window.lo, least, state.range_max), Clamped(window.hi, state.range_min, greatest)},
      freedoms.storage, freedoms.rounding);
}

// How the depth of a triangle under `again` may compare with that of the same triangle under
// `first`, at any pixel. `at_planes` says that the near or far plane may cut it, and
// `may_lose_bias` that clamping or rounding may have taken a bias away.
Orders OrdersOfTwins(const DrawRules& again, const DrawRules& first, bool at_planes,
                     bool may_lose_bias);

}  // namespace gnomon
