#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "conformance/judge/band.h"
#include "conformance/judge/fetch_bounds.h"
#include "conformance/judge/footprint.h"
#include "conformance/judge/shading.h"

namespace gnomon {

// Makes one triangle's fragments and gives them to a band. `make_shading` returns its
// ShadingBounds, and is called only once a colour is needed.
template <class MakeShading>
class TriangleFragments {
 public:
  TriangleFragments(const Drawn& surface, const Geometry& geometry, const Footprint& footprint,
                    const MakeShading& make_shading, const FetchBounds* fetched, Band& band)
      : footprint_(footprint),
        make_shading_(make_shading),
        fetched_(fetched),
        band_(band),
        shared_{.surface = surface,
                .corners = &geometry.triangles[surface.triangle],
                .cut_edges = footprint.cut_edges(),
                .sign = static_cast<std::int8_t>(footprint.sign()),
                .facing_unsure = footprint.facing_unsure(),
                .at_planes = footprint.at_planes()} {}

  void Take(int x, int y, Touch touch) {
    const std::optional<DepthEstimate> estimate = footprint_.DepthAt(x, y);
    if (estimate) Shade(x, y, FragmentOf(*estimate, touch));
  }

  // In place of Take, for a pixel of the margin. The triangle's own fragment may be lost, and stray
  // ones may come: one from a crack, and two where a clipper's piece turns over onto its neighbour.
  void TakeFlawed(const MarginalPixel& pixel) {
    const auto [x, y, flaw] = pixel;
    const std::optional<DepthEstimate> estimate = footprint_.DepthAt(x, y);
    Fragment fragment = FragmentOf(estimate.value_or(DepthEstimate{}), {.covers = true});
    fragment.may_vanish = true;
    if (estimate) Shade(x, y, fragment);
    fragment.stray = true;
    if (flaw == Flaw::kCrack) {
      if (estimate) Shade(x, y, fragment);
      return;
    }
    fragment.facing_unsure = true;
    fragment.depth = footprint_.AnyDepth();
    Shade(x, y, fragment);
    if (footprint_.clipped()) Shade(x, y, fragment);
  }

  // As Take on each pixel, under the conditions of Band::TakeRun.
  void TakeRun(const Range<int>& columns, int y) {
    constexpr Touch kInside{.covers = true};
    for (int first = columns.lo; first <= columns.hi; first += kLongestPart) {
      const Range<int> part{first, std::min(columns.hi, first + kLongestPart - 1)};
      const std::optional<DepthEstimate> hull = footprint_.DepthOver(part, y);
      if (!hull) continue;
      if (hull->may_be_clipped) {
        for (int x = part.lo; x <= part.hi; ++x) Take(x, y, kInside);
      } else {
        band_.TakeRun(part, y, FragmentOf(*hull, kInside), *this);
      }
    }
  }

  DepthRange DepthAt(int x, int y) const { return footprint_.UnclippedDepthAt(x, y); }

  ColorRange ColorAt(int x, int y) {
    if (!shading_) shading_ = make_shading_();
    const ColorRange color = shading_->At(x, y);
    return fetched_ == nullptr ? color : Product(color, fetched_->FactorAt(x, y));
  }

 private:
  // A longer part has a wider range of depth, which decides fewer pixels.
  static constexpr int kLongestPart = 24;

  void Shade(int x, int y, Fragment fragment) {
    if (!band_.Matters(x, y, fragment)) return;
    const State& state = fragment.rules().state;
    if (!fragment.rules().takes_shortcuts) TakeOutputs(x, y, fragment);
    if (fragment.rules().WritesColor() || state.alpha.compare != Compare::kAlways ||
        state.alpha_to_coverage) {
      const bool far_off =
          fragment.stray && fragment.facing_unsure && UsesVertexColor(state.shader);
      fragment.color = far_off ? kAnyColor : ColorAt(x, y);
      const LevelRange reference = ToLevels(Interval{state.alpha.reference, state.alpha.reference});
      const Outcomes test = OutcomesOf(state.alpha.compare, OrdersOf(fragment.color[3], reference));
      if (!test.may_pass) return;
      fragment.may_be_discarded = test.may_fail;
      if (state.alpha_to_coverage) {  // OpenGL 4.6, section 17.3.1, fixes only its two ends.
        if (fragment.color[3].hi == 0) return;
        fragment.may_be_discarded |= fragment.color[3].lo < 255;
      }
    }
    band_.Take(x, y, fragment);
  }

  void TakeOutputs(int x, int y, Fragment& fragment) const {
    const DrawRules& rules = fragment.rules();
    if (const std::optional<float> depth = rules.state.depth_output) {
      fragment.depth = StoredFor({*depth, *depth}, /*free=*/true, rules);
    }
    if (OutputsFetched(rules.state, Plane::kDepth)) {
      fragment.depth = StoredFor(fetched_->DepthAt(x, y), /*free=*/true, rules);
    }
    if (OutputsFetched(rules.state, Plane::kStencil))
      fragment.references = fetched_->StencilAt(x, y);
  }

  Fragment FragmentOf(const DepthEstimate& estimate, Touch touch) const {
    Fragment fragment = shared_;
    fragment.touch = touch;
    fragment.depth = estimate.depth;
    fragment.may_vanish = estimate.may_be_clipped;
    fragment.may_lose_bias = estimate.may_lose_bias;
    return fragment;
  }

  const Footprint& footprint_;
  const MakeShading& make_shading_;
  const FetchBounds* fetched_;  // Null if the draw fetches nothing.
  Band& band_;
  Fragment shared_;
  std::optional<ShadingBounds> shading_;
};

}  // namespace gnomon
