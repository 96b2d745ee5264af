// Vertex transform and homogeneous clipping; Sutherland and Hodgman 1974, "Reentrant Polygon
// Clipping", in clip space as Blinn and Newell 1978 do, so w = 0 and w < 0 are ordinary inputs.
#pragma once

#include <array>
#include <cstddef>

#include "reference/frame/state.h"

namespace gnomon {

// Triangles are cut at |x|, |y| = kGuardBand * w, and the viewport trims the rest pixel by pixel.
inline constexpr double kGuardBand = 4;

struct ClipVertex {
  std::array<double, 4> position{};
  std::array<double, 3> weights{};  // Of the corners of the triangle as drawn.
};

struct ClipPolygon {
  // A plane adds at most one corner to a convex polygon. Rounding can make it slightly concave, and
  // a plane then adds at most half as many again: 3, 4, 6, 9, 13, 19, 28.
  std::array<ClipVertex, 28> corners;
  std::size_t size = 0;
};

inline std::array<double, 4> Transform(const Float4x4& matrix, const Float4& position) {
  std::array<double, 4> clip{};
  for (std::size_t row = 0; row < 4; ++row) {
    const float* m = &matrix[4 * row];
    clip[row] = (double{m[0]} * position[0] + double{m[1]} * position[1]) +
                (double{m[2]} * position[2] + double{m[3]} * position[3]);
  }
  return clip;
}

// Cuts the polygon, which is a triangle on entry, to the guard band, and to the near and far planes
// unless depth is clamped. Every corner left has w > 0. Two triangles that share an edge get the
// same bits for its new ends.
void Clip(ClipPolygon& polygon, bool depth_clamp);

}  // namespace gnomon
