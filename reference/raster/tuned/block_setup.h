// SetUpTriangle and PieceOf for a block of triangles at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "reference/raster/plain/pipeline.h"
#include "reference/raster/plain/setup.h"
#include "reference/raster/tuned/piece.h"

namespace gnomon {

// Transforms and snaps a block of triangles at once.

enum class Route : std::uint8_t {
  kOutside,  // It lies beyond one plane of the view.
  kBlock,
  kScalar,  // ForEachPiece must set it up: it is clipped, biased or snapped by the caller.
};

struct ProjectedBlock {
  static constexpr std::size_t kTriangles = 128;
  template <class Value>
  using PerCorner = std::array<std::array<Value, kTriangles>, 3>;

  // As ToWindow gives it, but for the weights, for a triangle whose route is Route::kBlock.
  WindowVertex Corner(std::size_t triangle, std::size_t corner) const {
    return {Subpixel{x[corner][triangle]}, Subpixel{y[corner][triangle]}, depth[corner][triangle],
            inverse_w[corner][triangle]};
  }

  Route RouteOf(std::size_t triangle) const { return static_cast<Route>(routes[triangle]); }

  std::size_t count = 0;  // The arrays are filled on to the end of a vector.
  PerCorner<std::int32_t> x;
  PerCorner<std::int32_t> y;
  PerCorner<double> depth;
  PerCorner<double> inverse_w;
  std::array<std::int32_t, kTriangles> routes;
};

// For `count` triangles of the draw, at most kTriangles, from `first`.
void Project(const Pipeline& pipeline, std::size_t first, std::size_t count, ProjectedBlock& block);

struct PieceBlock {
  template <class Value>
  using PerTriangle = std::array<Value, ProjectedBlock::kTriangles>;

  // For a kept triangle whose route is Route::kBlock.
  Piece PieceAt(std::size_t i) const {
    const auto limit = [&](int which) { return SpanLimit{at_top[which][i], per_row[which][i]}; };
    return {.left = {limit(0), limit(1)},
            .right = {limit(2), limit(3)},
            .bounds = {bounds[0][i], bounds[1][i], bounds[2][i], bounds[3][i]},
            .depth = {anchor[0][i], anchor[1][i], plane[0][i], plane[1][i], plane[2][i]},
            .front = front[i] != 0};
  }

  std::array<PerTriangle<double>, 4> at_top;  // Two left limits, then two right ones.
  std::array<PerTriangle<double>, 4> per_row;
  std::array<PerTriangle<std::int32_t>, 4> bounds;  // In the order of Rect's fields.
  std::array<PerTriangle<std::int32_t>, 2> anchor;  // These two, in the order of DepthPlane's.
  std::array<PerTriangle<float>, 3> plane;
  PerTriangle<std::int32_t> front;
  PerTriangle<std::uint8_t> kept;  // The triangles that may cover a pixel, in order.
  std::size_t kept_count = 0;
};

void SetUpBlock(const Pipeline& pipeline, const ProjectedBlock& projected, PieceBlock& block);

}  // namespace gnomon
