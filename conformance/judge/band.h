#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "conformance/judge/blending.h"
#include "conformance/judge/doubt.h"
#include "conformance/judge/fragment.h"
#include "conformance/judge/permitted_planes.h"
#include "conformance/judge/slice_store.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/stencil_rules.h"

namespace gnomon {

// All that a rectangle of the target may hold. Most pixels are never in doubt, and take each
// fragment at once; the others get a Doubt.
class Band {
 public:
  // Tiles count from the area's top left corner.
  static constexpr int kTileColumns = 32;
  static constexpr int kTileRows = 16;

  explicit Band(const Rect& area);

  const Rect& area() const { return area_; }
  int TileOfColumn(int x) const { return (x - area_.x) / kTileColumns; }

  // Call it before each draw's fragments.
  void StartDraw(const DrawRules& rules);

  // What the depth test may do to the fragment within these columns of the row of tiles that holds
  // row y. It is for a draw that takes shortcuts.
  Outcomes DepthTestIn(const Range<int>& columns, int y, const Fragment& fragment);

  // False if the fragment surely changes nothing, so that it need not be shaded.
  bool Matters(int x, int y, const Fragment& fragment) const;
  void Take(int x, int y, const Fragment& fragment);

  // The next two take a triangle on pixels that it surely covers, with a sure facing and no alpha
  // test. The depth of `hull` holds that at each of them. `triangle` gives DepthAt(x, y) and
  // ColorAt(x, y) where they are written, and gets Take(x, y, Touch) at pixels with a Doubt.

  // Stops at the first pixel whose fate the hull does not decide, and returns its column.
  template <class Triangle>
  int TakeWhileSure(const PixelRun& run, const Fragment& hull, Triangle& triangle);
  // Where all that the triangle does is this operation.
  template <class Triangle>
  void TakeStencilOp(const PixelRun& run, StencilOp op, const Fragment& hull, Triangle& triangle);

  // Settles the fragments taken so far. The calls below expect that to have been done.
  void EndPass();
  void ClearPlanes(const Clear& clear, const ClearExtent& extent, const Freedoms& freedoms);
  void Read(PermittedPlanes& planes) const;
  // Load comes before any fragment, and leaves the other planes as they are.
  void Load(const SheetCells& cells);
  void Store(const SheetCells& cells) const;
  Possibility HullAt(int x, int y) const;

 private:
  class RunTests;

  std::size_t IndexOf(int x, int y) const {
    return static_cast<std::size_t>(y - area_.y) * area_.width + (x - area_.x);
  }
  // Calls visit(i) where the pixel `first + i` has a Doubt.
  template <class Visit>
  void ForEachDoubt(std::size_t first, int count, const Visit& visit) const {
    constexpr int kStride = 32;
    for (int start = 0; start < count; start += kStride) {
      const int end = std::min(count, start + kStride);
      std::int32_t signs = -1;
      for (int i = start; i < end; ++i) signs &= doubt_of_[first + i];
      if (signs < 0) continue;
      for (int i = start; i < end; ++i) {
        if (doubt_of_[first + i] >= 0) visit(i);
      }
    }
  }
  DepthRange DepthOfTile(int column, int row) const;
  void ApplyToStencil(const StencilFace& face, StencilOp op, std::size_t first, int count);
  bool TakeAtOnce(const Fragment& fragment, std::size_t at);
  Possibility HeldAt(std::size_t at) const;
  Doubt& DoubtOf(std::size_t at);
  void Summarize(std::size_t at);

  Rect area_;
  // One of each for a pixel. With a Doubt, only its depth is kept up, as the hull of the
  // possibilities.
  std::vector<Drawn> visible_;
  std::vector<DepthRange> depths_;
  std::vector<ColorRange> colors_;
  std::vector<std::uint8_t> stencils_;
  std::vector<std::int32_t> doubt_of_;  // Negative for none.
  bool any_visible_ = false;            // Until then, clears can leave `visible_` alone.

  // Each holds the depths of a tile, and is worked out when a draw that writes none first asks.
  std::vector<std::optional<DepthRange>> tile_depths_;

  std::deque<Doubt> doubts_;
  std::vector<std::int32_t> spare_doubts_;
  std::vector<std::size_t> waiting_pixels_;
  DoubtResolver resolver_;
};

// The depth bounds, stencil and depth tests of one run. It holds copies, since a store to a stencil
// byte could alias anything behind a pointer.
class Band::RunTests {
 public:
  explicit RunTests(const Fragment& hull)
      : hull_(hull),
        face_(hull.rules().FaceOf(hull.sign)),
        depth_(hull.depth),
        compare_(hull.rules().depth_compare),
        bounded_(hull.rules().state.depth.bounds_test) {}

  // For a pixel that has no Doubt. Its stencil is updated if the fate is sure.
  [[gnu::always_inline]] Fates Apply(const DepthRange& depth, const Drawn& visible,
                                     std::uint8_t& stencil) {
    const Outcomes dropping =
        bounded_ ? hull_.rules().DroppingTests(depth, false) : Outcomes{.may_pass = true};
    const Fates fates = FatesOf(dropping, face_, stencil,
                                [&] { return OutcomesOf(compare_, OrdersAt(depth, visible)); });
    if (!IsSure(fates)) return fates;
    const StencilOp op = OpOf(face_, fates);
    if (op != StencilOp::kKeep) stencil = ApplyStencilOp(face_, op, stencil);
    return fates;
  }

 private:
  // As OrdersAgainst, but it remembers the last twin.
  [[gnu::always_inline]] Orders OrdersAt(const DepthRange& depth, const Drawn& visible) {
    if (depth_.hi < depth.lo) return kLess;
    if (depth_.lo > depth.hi) return kGreater;
    const Orders orders = OrdersOf(depth_, depth);
    if (visible.triangle != hull_.surface.triangle || visible.rules == nullptr) return orders;
    if (visible.rules != twin_rules_) {
      twin_rules_ = visible.rules;
      twin_orders_ =
          OrdersOfTwins(hull_.rules(), *twin_rules_, hull_.at_planes, hull_.may_lose_bias);
    }
    return orders & twin_orders_;
  }

  const Fragment& hull_;
  StencilFace face_;
  DepthRange depth_;
  Compare compare_;
  bool bounded_;
  const DrawRules* twin_rules_ = nullptr;
  Orders twin_orders_ = 0;
};

template <class Triangle>
int Band::TakeWhileSure(const PixelRun& run, const Fragment& hull, Triangle& triangle) {
  const DrawRules& rules = hull.rules();
  assert(rules.takes_shortcuts && hull.SurelyCovers() && !hull.facing_unsure);
  RunTests tests(hull);
  // Copies, for the reason that RunTests has them.
  const auto [y, columns] = run;
  const std::size_t first = IndexOf(columns.lo, y);
  const std::int32_t* doubt_of = &doubt_of_[first];
  Drawn* visible = &visible_[first];
  DepthRange* depths = &depths_[first];
  ColorRange* colors = &colors_[first];
  std::uint8_t* stencils = &stencils_[first];
  const bool writes_depth = rules.depth_write;
  const bool writes_color = rules.WritesColor();
  const Blender blender(rules.state);
  int x = columns.lo;
  for (std::size_t i = 0; x <= columns.hi; ++x, ++i) {
    if (doubt_of[i] >= 0) [[unlikely]] {
      if (Matters(x, y, hull)) triangle.Take(x, y, hull.touch);
      continue;
    }
    const Fates fates = tests.Apply(depths[i], visible[i], stencils[i]);
    if (!IsSure(fates)) break;
    if (fates != kPassesAll) continue;
    if (writes_depth) {
      depths[i] = triangle.DepthAt(x, y);
      visible[i] = hull.surface;
    }
    if (writes_color) colors[i] = blender(triangle.ColorAt(x, y), colors[i]);
  }
  return x;
}

template <class Triangle>
void Band::TakeStencilOp(const PixelRun& run, StencilOp op, const Fragment& hull,
                         Triangle& triangle) {
  const std::size_t first = IndexOf(run.columns.lo, run.y);
  const int count = run.columns.hi + 1 - run.columns.lo;
  ApplyToStencil(hull.rules().FaceOf(hull.sign), op, first, count);
  ForEachDoubt(first, count, [&](int i) { triangle.Take(run.columns.lo + i, run.y, hull.touch); });
}

inline void Band::ApplyToStencil(const StencilFace& face, StencilOp op, std::size_t first,
                                 int count) {
  const std::span values = std::span(stencils_).subspan(first, count);
  // With a constant operation, the compiler takes many pixels at once.
  const auto apply = [values, face](auto each_op) {
    for (std::uint8_t& value : values) value = ApplyStencilOp(face, each_op, value);
  };
  using enum StencilOp;
  switch (op) {
    case kReplace: apply(std::integral_constant<StencilOp, kReplace>{}); break;
    case kIncrementWrap: apply(std::integral_constant<StencilOp, kIncrementWrap>{}); break;
    case kDecrementWrap: apply(std::integral_constant<StencilOp, kDecrementWrap>{}); break;
    case kIncrementSaturate: apply(std::integral_constant<StencilOp, kIncrementSaturate>{}); break;
    case kDecrementSaturate: apply(std::integral_constant<StencilOp, kDecrementSaturate>{}); break;
    default: apply(op); break;
  }
}

}  // namespace gnomon
