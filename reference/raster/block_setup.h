// SetUpTriangle and Piece's constructor for a block of triangles at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "reference/raster/piece.h"
#include "reference/raster/project.h"

namespace gnomon {

struct PieceBlock {
  template <class Value>
  using PerTriangle = std::array<Value, ProjectedBlock::kTriangles>;

  // For a kept triangle whose route is Route::kBlock.
  void CopyTo(Piece& piece, std::size_t i) const {
    piece.left = {SpanLimit{at_top[0][i], per_row[0][i]}, SpanLimit{at_top[1][i], per_row[1][i]}};
    piece.right = {SpanLimit{at_top[2][i], per_row[2][i]}, SpanLimit{at_top[3][i], per_row[3][i]}};
    piece.bounds = {bounds[0][i], bounds[1][i], bounds[2][i], bounds[3][i]};
    piece.depth = {anchor[0][i], anchor[1][i], plane[0][i], plane[1][i], plane[2][i]};
    piece.front = front[i] != 0;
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
