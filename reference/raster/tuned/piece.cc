#include "reference/raster/tuned/piece.h"

#include <cmath>

namespace gnomon {
namespace {

// The column is floor(n / d) for integers n and d. (n + 1/2) / d lies at least 1 / 2d from any
// integer, and with n below 2^48 the roundings here and in FindSpans add up to less than 1 / 4d.
SpanLimit LimitOf(const EdgeFunction& edge, int top) {
  const std::int64_t excess = edge.At(0, top) - edge.LeastInside();
  // A left edge gives the first column inside, and a right edge the first one outside.
  const std::int64_t numerator = excess - edge.per_x + static_cast<int>(edge.per_x > 0);
  const double half = std::copysign(0.5, static_cast<double>(edge.per_x));
  const double inverse = -1 / static_cast<double>(edge.per_x + static_cast<int>(edge.per_x == 0));
  return {(static_cast<double>(numerator) - half) * inverse,
          static_cast<double>(edge.per_y) * inverse};
}

}  // namespace

// Edges are picked by index, as branches on a triangle's shape cannot be predicted. A level edge is
// never picked: the bounds leave out the rows beyond it.
Piece PieceOf(const SnappedTriangle& triangle) {
  const Rect& bounds = triangle.bounds;
  const auto& [a, b, c] = triangle.edges;
  const std::array limits{LimitOf(a, bounds.y), LimitOf(b, bounds.y), LimitOf(c, bounds.y)};
  const auto first_and_last = [&](std::size_t has_a, std::size_t has_b, std::size_t has_c) {
    return std::array{limits[(1 - has_a) * (2 - has_b)], limits[2 * has_c + (1 - has_c) * has_b]};
  };
  const auto positive = [](std::int64_t value) { return static_cast<std::size_t>(value > 0); };
  return {first_and_last(positive(a.per_x), positive(b.per_x), positive(c.per_x)),
          first_and_last(positive(-a.per_x), positive(-b.per_x), positive(-c.per_x)), bounds,
          triangle.depth, triangle.front};
}

}  // namespace gnomon
