#include "reference/raster/tuned/piece.h"

namespace gnomon {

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
