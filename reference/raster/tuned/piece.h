// A set-up triangle in the form that the tuned path's kernels read.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "reference/raster/plain/pipeline.h"
#include "reference/raster/plain/setup.h"
#include "reference/raster/plain/shade.h"

namespace gnomon {

// A band's depth and stencil at 1920 pixels take 300 KB, which a core's own cache holds.
inline constexpr int kBandRows = 32;

inline bool ReachesBand(const Rect& rect, int band) {
  return std::max(rect.y, band * kBandRows) < std::min(rect.bottom(), (band + 1) * kBandRows);
}

// Where an edge bounds a row's span, as a real number whose floor is the column.
struct SpanLimit {
  double at_top = 0;  // In the first row of the bounds.
  double per_row = 0;
};

// The column is floor(n / d) for integers n and d. (n + 1/2) / d lies at least 1 / 2d from any
// integer, and with n below 2^48 the roundings here and in FindSpans add up to less than 1 / 4d.
inline SpanLimit LimitOf(const EdgeFunction& edge, int top) {
  const std::int64_t excess = edge.At(0, top) - edge.LeastInside();
  // A left edge gives the first column inside, and a right edge the first one outside.
  const std::int64_t numerator = excess - edge.per_x + static_cast<int>(edge.per_x > 0);
  const double half = std::copysign(0.5, static_cast<double>(edge.per_x));
  const double inverse = -1 / static_cast<double>(edge.per_x + static_cast<int>(edge.per_x == 0));
  return {(static_cast<double>(numerator) - half) * inverse,
          static_cast<double>(edge.per_y) * inverse};
}

struct Piece {
  std::array<SpanLimit, 2> left;  // The same one twice, if only one edge is on that side.
  std::array<SpanLimit, 2> right;
  Rect bounds;
  DepthPlane depth;
  bool front = false;
};

Piece PieceOf(const SnappedTriangle& triangle);

using CornerAttributes = std::array<std::array<double, 8>, 3>;

// What interpolation needs to know of a piece.
struct PieceCorners {
  static constexpr std::int32_t kUnmixed = -1;  // The corners are the triangle's own.

  static PieceCorners Of(const std::array<WindowVertex, 3>& corners, std::size_t triangle,
                         std::int32_t mixed = kUnmixed) {
    const auto& [a, b, c] = corners;
    return {{a.inverse_w, b.inverse_w, c.inverse_w},
            {a.x, b.x, c.x},
            {a.y, b.y, c.y},
            static_cast<std::uint32_t>(triangle),
            mixed};
  }

  std::array<double, 3> inverse_w;
  std::array<Subpixel, 3> x;
  std::array<Subpixel, 3> y;
  std::uint32_t triangle;  // Of the draw.
  std::int32_t mixed;      // Its place in BandWork::mixed.
};

// Some pieces of one draw, to be filled in one band of rows.
struct BandWork {
  const Pipeline* pipeline = nullptr;
  std::span<const Piece> pieces;
  std::span<const PieceShader> shaders;     // For each piece, if the draw ShadesOneByOne.
  std::span<const PieceCorners> corners;    // For each piece, if it InterpolatesInVectors.
  std::span<const CornerAttributes> mixed;  // Of corners that clipping may have made.
  std::span<const std::uint16_t> bin;       // The pieces to fill, in order.
  int band = 0;
};

// Whether a fragment's fate or colour takes the plain path's scalar code.
inline bool ShadesOneByOne(const Pipeline& pipeline) {
  return pipeline.NeedsShading() &&
         (pipeline.table_shader != nullptr || pipeline.state.alpha.compare != Compare::kAlways);
}

inline bool InterpolatesInVectors(const Pipeline& pipeline) {
  return pipeline.NeedsShading() && UsesVertexColor(pipeline.state.shader) &&
         !ShadesOneByOne(pipeline);
}

}  // namespace gnomon
