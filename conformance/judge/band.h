#pragma once

#include <cstdint>
#include <deque>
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
  explicit Band(const Rect& area);

  // False if the fragment surely changes nothing, so that it need not be shaded.
  bool Matters(int x, int y, const Fragment& fragment) const;
  void Take(int x, int y, const Fragment& fragment);

  // Takes a triangle on pixels that it surely covers, with a sure facing and no alpha test. The
  // depth of `hull` holds that at each of them, which decides most depth tests. `triangle` gives
  // DepthAt(x, y) and ColorAt(x, y) where they are written, and gets Take(x, y, Touch) elsewhere.
  template <class Triangle>
  void TakeRun(const Range<int>& columns, int y, const Fragment& hull, Triangle& triangle);

  // Settles the fragments taken so far. The calls below expect that to have been done.
  void EndPass();
  void ClearPlanes(const Clear& clear, const ClearExtent& extent, const Freedoms& freedoms);
  void Read(PermittedPlanes& planes) const;
  // Load comes before any fragment, and leaves the other planes as they are.
  void Load(const SheetCells& cells);
  void Store(const SheetCells& cells) const;
  Possibility HullAt(int x, int y) const;

 private:
  // With a Doubt, only `depth` is kept up, as the hull of its possibilities.
  struct Pixel {
    Drawn visible{};
    DepthRange depth{};
    ColorRange color{};
    std::uint8_t stencil = 0;
    std::int32_t doubt = -1;
  };

  class RunTests;

  std::size_t IndexOf(int x, int y) const {
    return static_cast<std::size_t>(y - area_.y) * area_.width + (x - area_.x);
  }
  static bool TakeAtOnce(const Fragment& fragment, Pixel& pixel);
  Doubt& DoubtOf(Pixel& pixel);
  void Summarize(Pixel& pixel);

  Rect area_;
  std::vector<Pixel> pixels_;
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
  Fates Apply(Pixel& pixel) {
    const Outcomes dropping =
        bounded_ ? hull_.rules().DroppingTests(pixel.depth, false) : Outcomes{.may_pass = true};
    const Fates fates = FatesOf(dropping, face_, pixel.stencil,
                                [&] { return OutcomesOf(compare_, OrdersAt(pixel)); });
    if (!IsSure(fates)) return fates;
    const StencilOp op = OpOf(face_, fates);
    if (op != StencilOp::kKeep) pixel.stencil = ApplyStencilOp(face_, op, pixel.stencil);
    return fates;
  }

 private:
  // As OrdersAgainst, but it remembers the last twin.
  Orders OrdersAt(const Pixel& pixel) {
    const Orders orders = OrdersOf(depth_, pixel.depth);
    const Drawn& visible = pixel.visible;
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
void Band::TakeRun(const Range<int>& columns, int y, const Fragment& hull, Triangle& triangle) {
  const DrawRules& rules = hull.rules();
  assert(rules.takes_shortcuts && hull.SurelyCovers() && !hull.facing_unsure);
  RunTests tests(hull);
  Pixel* pixel = &pixels_[IndexOf(columns.lo, y)];
  for (int x = columns.lo; x <= columns.hi; ++x, ++pixel) {
    if (pixel->doubt >= 0) {
      if (Matters(x, y, hull)) triangle.Take(x, y, hull.touch);
      continue;
    }
    const Fates fates = tests.Apply(*pixel);
    if (!IsSure(fates)) {
      triangle.Take(x, y, hull.touch);
      continue;
    }
    if (fates != kPassesAll) continue;
    if (rules.depth_write) {
      pixel->depth = triangle.DepthAt(x, y);
      pixel->visible = hull.surface;
    }
    if (rules.WritesColor()) {
      pixel->color = Blended(rules.state, triangle.ColorAt(x, y), pixel->color);
    }
  }
}

}  // namespace gnomon
