// SetUpTriangle and PieceOf for a block of triangles at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "reference/raster/tuned/piece.h"
#include "reference/raster/tuned/project.h"

namespace gnomon {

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
