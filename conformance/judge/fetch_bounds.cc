#include "conformance/judge/fetch_bounds.h"

#include <algorithm>

namespace gnomon {

template <class Cell>
const Cell& FetchBounds::CellAt(const Image<Cell>& image, int x, int y) const {
  return image.at(std::clamp(x + fetch_.dx, 0, image.width - 1),
                  std::clamp(y + fetch_.dy, 0, image.height - 1));
}

// Fixed point becomes a float by a division, or by a product with a rounded reciprocal.
Interval FetchBounds::DepthAt(int x, int y) const {
  const DepthFormat format = cells_->format;
  const DepthRange stored = CellAt(cells_->depth, x, y).hull.depth;
  if (stored.hi > FarthestDepth(format)) return {-1, 2};  // It was discarded.
  const double error = IsFloat(format) ? 0 : 2 * kRoundoff;
  return {DepthValue(stored.lo, format) * (1 - error),
          std::min(1.0, DepthValue(stored.hi, format) * (1 + error))};
}

Range<std::uint8_t> FetchBounds::StencilAt(int x, int y) const {
  const StencilCell& cell = CellAt(cells_->stencil, x, y);
  return {cell.least,
          cell.several ? static_cast<std::uint8_t>(cell.several->Span().hi) : cell.least};
}

LevelRange FetchBounds::LitShareAt(int x, int y) const {
  Range<int> lit;
  for (int row = y - fetch_.radius; row <= y + fetch_.radius; ++row) {
    for (int column = x - fetch_.radius; column <= x + fetch_.radius; ++column) {
      const StencilCell& cell = CellAt(cells_->stencil, column, row);
      lit.lo += static_cast<int>(!cell.several && cell.least == fetch_.lit);
      lit.hi += static_cast<int>(cell.Values().Contains(fetch_.lit));
    }
  }
  const double side = 2 * fetch_.radius + 1;
  return ToLevels(Interval{lit.lo / (side * side), lit.hi / (side * side)});
}

ColorRange FetchBounds::FactorAt(int x, int y) const {
  constexpr LevelRange kOne{255, 255};
  if (fetch_.use != FetchUse::kColor) {
    const LevelRange share = fetch_.use == FetchUse::kLitShare ? LitShareAt(x, y) : kOne;
    return {share, share, share, share};
  }
  const LevelRange value =
      fetch_.plane == Plane::kDepth ? ToLevels(DepthAt(x, y)) : StencilAt(x, y);
  ColorRange factor{};
  for (int c = 0; c < 4; ++c) {
    if (fetch_.swizzle[c] == Swizzle::kRed) factor[c] = value;
    if (fetch_.swizzle[c] == Swizzle::kAlpha) factor[c] = kOne;
  }
  return factor;
}

}  // namespace gnomon
