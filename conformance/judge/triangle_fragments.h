#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>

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
        fragment_{.surface = surface,
                  .corners = &geometry.triangles[surface.triangle],
                  .cut_edges = footprint.cut_edges(),
                  .sign = static_cast<std::int8_t>(footprint.sign()),
                  .facing_unsure = footprint.facing_unsure(),
                  .at_planes = footprint.at_planes()} {}

  void Take(int x, int y, Touch touch) {
    const std::optional<DepthEstimate> estimate = footprint_.DepthAt(x, y);
    if (!estimate) return;
    Place(*estimate, touch, fragment_);
    Shade(x, y, fragment_);
  }

  // In place of Take, for a pixel of the margin. The triangle's own fragment may be lost, and stray
  // ones may come: one from a crack, and two where a clipper's piece turns over onto its neighbour.
  void TakeFlawed(const MarginalPixel& pixel) {
    const auto [x, y, flaw] = pixel;
    const std::optional<DepthEstimate> estimate = footprint_.DepthAt(x, y);
    Fragment fragment = fragment_;
    Place(estimate.value_or(DepthEstimate{}), kInside, fragment);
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

  // As Take on each pixel of the band that the triangle touches, for a draw that takes shortcuts.
  // Bounds on the depth of many pixels at once decide most of them.
  void TakeAll() {
    const Rect& area = band_.area();
    const Rect box = footprint_.BoxIn(area);
    Runs runs;
    Survey survey{.hull = fragment_};
    for (int y = box.y - (box.y - area.y) % Band::kTileRows; y < box.bottom();
         y += Band::kTileRows) {
      const Rect rows = Intersect(box, {box.x, y, box.width, Band::kTileRows});
      TakeSearched(std::span(runs).first(footprint_.Search(rows, runs)), survey);
    }
  }

  DepthRange DepthAt(int x, int y) const { return footprint_.UnclippedDepthAt(x, y); }

  [[gnu::always_inline]] ColorRange ColorAt(int x, int y) {
    if (!shading_) [[unlikely]]
      StartShading();
    const ColorRange color = shading_->At(x, y);
    return fetched_ == nullptr ? color : Product(color, fetched_->FactorAt(x, y));
  }

 private:
  using Runs = std::array<PixelRun, Band::kTileRows>;  // In one row of tiles.

  // Where the hull of a whole tile leaves a pixel open, so many get a hull of their own.
  static constexpr int kShortRun = 8;
  // Up to so many pixels, a hull costs more than it saves.
  static constexpr int kFewPixels = 2;
  static constexpr Touch kInside{.covers = true};

  // What the triangle may do on some runs.
  struct Survey {
    Range<int> columns{};
    Fragment hull{};
    Outcomes depth_test{};
  };

  [[gnu::noinline]] void StartShading() { shading_ = make_shading_(); }

  // False if it surely changes nothing there.
  bool MakeSurvey(std::span<const PixelRun> runs, Survey& survey) {
    if (runs.empty()) return false;
    const std::optional<DepthEstimate> estimate = footprint_.DepthOver(runs);
    if (!estimate) return false;
    survey.columns = runs[0].columns;
    for (const PixelRun& run : runs) survey.columns = Hull(survey.columns, run.columns);
    Place(*estimate, kInside, survey.hull);
    survey.depth_test = band_.DepthTestIn(survey.columns, runs[0].y, survey.hull);
    return survey.hull.MayWrite(survey.depth_test);
  }

  void TakeSearched(std::span<PixelRun> runs, Survey& survey) {
    const auto take = [&](int x, int y, Touch touch) { Take(x, y, touch); };
    int pixels = 0;
    for (const PixelRun& run : runs) pixels += run.columns.hi + 1 - run.columns.lo;
    if (pixels > kFewPixels && !MakeSurvey(runs, survey)) return;
    if (pixels <= kFewPixels || fragment_.facing_unsure ||
        fragment_.rules().state.alpha.compare != Compare::kAlways) {
      for (const PixelRun& run : runs) footprint_.ForEachTouch(run, take);
      return;
    }
    std::size_t count = 0;
    for (const PixelRun& run : runs) {
      const PixelRun inside = footprint_.Trim(run, take);
      if (!inside.empty()) runs[count++] = inside;
    }
    TakeCovered(runs.first(count), survey);
  }

  void TakeCovered(std::span<const PixelRun> runs, const Survey& survey) {
    const auto& [columns, hull, depth_test] = survey;
    const bool decided = depth_test.sure() && !hull.may_vanish;
    if (!decided && columns.hi - columns.lo >= Band::kTileColumns) {
      TakeByTiles(runs, columns);
    } else if (const auto op = decided ? OnlyEffect(depth_test.may_pass) : std::nullopt) {
      for (const PixelRun& run : runs) band_.TakeStencilOp(run, *op, hull, *this);
    } else {
      for (const PixelRun& run : runs) TakeRun(run, hull);
    }
  }

  void TakeByTiles(std::span<const PixelRun> runs, const Range<int>& columns) {
    Runs parts;
    Survey survey{.hull = fragment_};
    for (int tile = band_.TileOfColumn(columns.lo); tile <= band_.TileOfColumn(columns.hi);
         ++tile) {
      const int left = band_.area().x + tile * Band::kTileColumns;
      std::size_t count = 0;
      for (const auto& [y, whole] : runs) {
        parts[count] = {
            y, {std::max(whole.lo, left), std::min(whole.hi, left + Band::kTileColumns - 1)}};
        count += parts[count].empty() ? 0 : 1;
      }
      const std::span<const PixelRun> in_tile = std::span(parts).first(count);
      if (MakeSurvey(in_tile, survey)) TakeCovered(in_tile, survey);
    }
  }

  // The stencil operation, if that is all that a fragment does after this depth test.
  std::optional<StencilOp> OnlyEffect(bool passes) const {
    const DrawRules& rules = fragment_.rules();
    const StencilFace& face = rules.FaceOf(fragment_.sign);
    if (face.compare != Compare::kAlways || rules.state.depth.bounds_test ||
        (passes && (rules.depth_write || rules.WritesColor()))) {
      return std::nullopt;
    }
    return OpOf(face, passes ? kPassesAll : kFailsDepth);
  }

  void TakeRun(PixelRun run, const Fragment& hull) {
    auto& [x, last] = run.columns;
    while (x <= last) {
      if (!hull.may_vanish) x = band_.TakeWhileSure(run, hull, *this);
      if (x <= last) TakeShortRun({run.y, {x, std::min(last, x + kShortRun - 1)}});
      x += kShortRun;
    }
  }

  void TakeShortRun(PixelRun run) {
    auto& [x, last] = run.columns;
    if (last - x < kFewPixels) {
      for (; x <= last; ++x) Take(x, run.y, kInside);
      return;
    }
    const std::optional<DepthEstimate> estimate = footprint_.DepthOver({&run, 1});
    if (!estimate) return;
    Fragment hull = fragment_;
    Place(*estimate, kInside, hull);
    for (; x <= last; ++x) {
      if (!hull.may_vanish) x = band_.TakeWhileSure(run, hull, *this);
      if (x <= last) Take(x, run.y, kInside);
    }
  }

  // Whatever it sets in the fragment, it sets anew for each pixel.
  void Shade(int x, int y, Fragment& fragment) {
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

  // In place, since copying a fragment just after writing to it stalls the processor.
  static void Place(const DepthEstimate& estimate, Touch touch, Fragment& fragment) {
    fragment.touch = touch;
    fragment.depth = estimate.depth;
    fragment.may_vanish = estimate.may_be_clipped;
    fragment.may_lose_bias = estimate.may_lose_bias;
  }

  const Footprint& footprint_;
  const MakeShading& make_shading_;
  const FetchBounds* fetched_;  // Null if the draw fetches nothing.
  Band& band_;
  Fragment fragment_;  // The latest; the others start as copies of it.
  std::optional<ShadingBounds> shading_;
};

}  // namespace gnomon
