#include "conformance/judge/sample_bounds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace gnomon {
namespace {

constexpr ColorRange kNoColor{{{255, 0}, {255, 0}, {255, 0}, {255, 0}}};

// Past this many texels of doubt along an axis, a sample is not worth bounding.
constexpr double kMaxTexelDoubt = 16;

// The interpolation's error grows with the coordinate, so the second test only guards the casts.
bool WorthBounding(const Interval& texels) {
  return texels.hi - texels.lo <= kMaxTexelDoubt && std::abs(texels.lo) < 0x1p30;
}

int Floor(double value) {
  const int whole = static_cast<int>(value);
  return whole - static_cast<int>(whole > value);
}

int Wrapped(int index, int size, Wrap wrap) {
  if (index >= 0 && index < size) return index;
  if (wrap == Wrap::kClamp) return index < 0 ? 0 : size - 1;
  const int rest = index % size;
  return rest < 0 ? rest + size : rest;
}

ColorRange NearestHull(const Texture& texture, Wrap wrap, const Interval& xs, const Interval& ys) {
  ColorRange hull = kNoColor;
  for (int row = Floor(ys.lo); row <= ys.hi; ++row) {
    for (int column = Floor(xs.lo); column <= xs.hi; ++column) {
      const Rgba8& texel =
          texture.at(Wrapped(column, texture.width, wrap), Wrapped(row, texture.height, wrap));
      for (int c = 0; c < 4; ++c) hull[c] = Hull(hull[c], {texel[c], texel[c]});
    }
  }
  return hull;
}

// Two neighbouring texels along an axis. A bilinear sample has its extremes at the ends of an
// interval and at the whole numbers between, and `weights` are the first and last of those here.
struct Cell {
  int first = 0;
  int second = 0;
  Interval weights{};
};

Cell CellAt(int index, const Interval& within, int size, Wrap wrap) {
  const double start = std::max<double>(within.lo, index);
  const double end = within.hi < index + 1 ? within.hi : start;
  return {Wrapped(index, size, wrap), Wrapped(index + 1, size, wrap), {start - index, end - index}};
}

double Mix(double a, double b, double weight) { return a + weight * (b - a); }

// Coordinates count texel centres.
ColorRange BilinearHull(const Texture& texture, Wrap wrap, const Interval& xs, const Interval& ys) {
  ColorRange hull = kNoColor;
  for (int row = Floor(ys.lo); row <= ys.hi; ++row) {
    const Cell y = CellAt(row, ys, texture.height, wrap);
    for (int column = Floor(xs.lo); column <= xs.hi; ++column) {
      const Cell x = CellAt(column, xs, texture.width, wrap);
      const std::array texels{texture.at(x.first, y.first), texture.at(x.second, y.first),
                              texture.at(x.first, y.second), texture.at(x.second, y.second)};
      for (int c = 0; c < 4; ++c) {
        const auto [least, most] =
            std::minmax<int>({texels[0][c], texels[1][c], texels[2][c], texels[3][c]});
        Range<int> levels{least, most};
        if (least < most) {
          const auto down = [&](double across) {
            const double top = Mix(texels[0][c], texels[1][c], across);
            const double bottom = Mix(texels[2][c], texels[3][c], across);
            const double a = Mix(top, bottom, y.weights.lo);
            const double b = Mix(top, bottom, y.weights.hi);
            return Interval{std::min(a, b), std::max(a, b)};
          };
          const Interval exact = Hull(down(x.weights.lo), down(x.weights.hi));
          // One rounding for each axis, which cannot lead outside the four texels.
          const Range<int> rounded = EitherNeighbour<int>(exact.lo, exact.hi, 1);
          levels = {std::max(least, rounded.lo - 1), std::min(most, rounded.hi + 1)};
        }
        hull[c] = Hull(
            hull[c], {static_cast<std::uint8_t>(levels.lo), static_cast<std::uint8_t>(levels.hi)});
      }
    }
  }
  return hull;
}

}  // namespace

ColorRange SampleBounds(const Texture& texture, const Sampler& sampler, const Interval& u,
                        const Interval& v, double snap) {
  const double shift = sampler.filter == Filter::kBilinear ? 0.5 : 0;
  const Interval xs{u.lo * texture.width - shift - snap, u.hi * texture.width - shift + snap};
  const Interval ys{v.lo * texture.height - shift - snap, v.hi * texture.height - shift + snap};
  if (!WorthBounding(xs) || !WorthBounding(ys)) return kAnyColor;
  return sampler.filter == Filter::kBilinear ? BilinearHull(texture, sampler.wrap, xs, ys)
                                             : NearestHull(texture, sampler.wrap, xs, ys);
}

}  // namespace gnomon
