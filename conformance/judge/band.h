#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "conformance/judge/blending.h"
#include "conformance/judge/doubt.h"
#include "conformance/judge/fragment.h"
#include "conformance/judge/permitted.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/stencil_rules.h"

namespace gnomon {

// All that some rows of the target may hold. Most pixels are never in doubt, and take each fragment
// at once; the others get a Doubt.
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

  // Settles the fragments taken so far. Clear and Read expect that to have been done.
  void EndPass();
  void ClearPlanes(const Clear& clear, const ClearExtent& extent, DepthFormat format);
  void Read(PermittedPlanes& planes) const;

 private:
  // With a Doubt, only `depth` is kept up, as the hull of its possibilities.
  struct Pixel {
    Surface visible{};
    DepthRange depth{};
    ColorRange color{};
    std::uint8_t stencil = 0;
    std::int32_t doubt = -1;
  };

  std::size_t IndexOf(int x, int y) const {
    return static_cast<std::size_t>(y - area_.y) * area_.width + x;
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

template <class Triangle>
void Band::TakeRun(const Range<int>& columns, int y, const Fragment& hull, Triangle& triangle) {
  // Copies, since a store to a stencil byte could alias anything behind a pointer.
  const DrawRules& rules = hull.rules();
  const StencilFace face = rules.FaceOf(hull.sign);
  const DepthRange depth = hull.depth;
  const Compare compare = rules.depth_compare;
  const bool tests_more = rules.state.depth.bounds_test || face.compare != Compare::kAlways;
  const DrawRules* twin_rules = nullptr;
  Orders twin_orders = 0;

  Pixel* pixel = &pixels_[IndexOf(columns.lo, y)];
  for (int x = columns.lo; x <= columns.hi; ++x, ++pixel) {
    if (pixel->doubt >= 0) {
      if (Matters(x, y, hull)) triangle.Take(x, y, hull.touch);
      continue;
    }
    if (tests_more) {
      if (const Outcomes bounds = rules.BoundsOutcomes(pixel->depth); bounds.may_fail) {
        if (bounds.may_pass) triangle.Take(x, y, hull.touch);
        continue;
      }
      if (!PassesStencilTest(face, pixel->stencil)) {
        pixel->stencil = ApplyStencilOp(face, face.on_stencil_fail, pixel->stencil);
        continue;
      }
    }
    Orders orders = OrdersOf(depth, pixel->depth);
    if (pixel->visible.triangle == hull.surface.triangle && pixel->visible.rules != nullptr) {
      if (pixel->visible.rules != twin_rules) {
        twin_rules = pixel->visible.rules;
        twin_orders = OrdersOfTwins(rules, *twin_rules, hull.at_planes, hull.may_lose_bias);
      }
      orders &= twin_orders;
    }
    const Outcomes test = OutcomesOf(compare, orders);
    if (!test.sure()) {
      triangle.Take(x, y, hull.touch);
      continue;
    }
    const StencilOp op = test.may_pass ? face.on_pass : face.on_depth_fail;
    if (op != StencilOp::kKeep) pixel->stencil = ApplyStencilOp(face, op, pixel->stencil);
    if (test.may_fail) continue;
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
