#include "conformance/judge/margins.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace gnomon {
namespace {

// A device with a guard band cuts a triangle into other pieces than one that clips to the viewport.
// No API reports the band, so these sizes stand for all: the oracle's is 4, and the last all but
// never cuts.
constexpr std::array kGuardBands{1.0, 2.0, 4.0, 5.0, 1024.0};

}  // namespace

Rect BoundsOf(const PixelMask& mask, const Rect& area) {
  Range<int> xs{kMaxImageSize, -1};
  Range<int> ys = xs;
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      if (mask.at(x, y) == 0) continue;
      xs = Hull(xs, {x, x});
      ys = Hull(ys, {y, y});
    }
  }
  return xs.hi < 0 ? Rect{} : Rect{xs.lo, ys.lo, xs.hi + 1 - xs.lo, ys.hi + 1 - ys.lo};
}

std::vector<MarginalPixel> MarginOf(const PreparedFrame& prepared, const DrawRules& rules,
                                    TriangleId triangle, const Rect& area,
                                    const SampleOffset& offset) {
  std::vector<MarginalPixel> margin;
  for (const double guard_band : kGuardBands) {
    const Footprint footprint(prepared.geometry, triangle, rules, offset, guard_band);
    // A wide band widens the error at the eye as much, and would put the whole image on the margin.
    if (footprint.through_eye() && guard_band > 1) break;
    footprint.AddMargin(area, margin);
    if (!footprint.clipped() || footprint.through_eye()) break;
  }
  // A sliver can do all that a crack can, so it is the one that stays.
  std::ranges::sort(margin, {}, [](const MarginalPixel& each) {
    return std::tuple(each.y, each.x, each.flaw != Flaw::kSliver);
  });
  const auto place = [](const MarginalPixel& each) { return std::pair(each.y, each.x); };
  margin.erase(std::ranges::unique(margin, {}, place).begin(), margin.end());
  return margin;
}

PixelMask OnAnyMargin(const PreparedFrame& prepared, const PixelMask& pixels,
                      const SampleOffset& offset) {
  auto marginal = PixelMask::Filled(pixels.width, pixels.height);
  const Rect area = BoundsOf(pixels, prepared.frame->target.bounds());
  for (std::size_t draw = 0; draw < prepared.rules.size(); ++draw) {
    prepared.geometry.DrawnBy(draw).ForEachReaching(area, [&](std::size_t /*index*/,
                                                              TriangleId id) {
      for (const auto& [x, y, flaw] : MarginOf(prepared, prepared.rules[draw], id, area, offset)) {
        marginal.at(x, y) = pixels.at(x, y);
      }
    });
  }
  return marginal;
}

}  // namespace gnomon
