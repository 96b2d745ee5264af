// SetUpTriangle and PieceOf for a block of triangles at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "reference/raster/plain/pipeline.h"
#include "reference/raster/plain/setup.h"
#include "reference/raster/tuned/piece.h"

namespace gnomon {

// The pieces of some triangles that may reach a pixel, in order: transformed, clipped and snapped.
struct ProjectedBlock {
  static constexpr std::size_t kTriangles = 128;
  static constexpr std::size_t kPieces = 3 * kTriangles;
  template <class Value>
  using PerCorner = std::array<std::array<Value, kPieces>, 3>;

  // As ToWindow gives it, but for the weights, for a piece that is not scalar.
  WindowVertex Corner(std::size_t piece, std::size_t corner) const {
    return {Subpixel{x[corner][piece]}, Subpixel{y[corner][piece]}, depth[corner][piece],
            inverse_w[corner][piece]};
  }

  std::size_t count = 0;  // The arrays are filled on to the end of a vector.
  PerCorner<std::int32_t> x;
  PerCorner<std::int32_t> y;
  PerCorner<double> depth;
  PerCorner<double> inverse_w;
  std::array<std::uint8_t, kPieces> triangles;  // Counted from the block's first.
  // 1 stands for a whole triangle that ForEachPiece must set up: the caller snaps it, its shading
  // needs the clipper's weights, or the block has no room for its pieces.
  std::array<std::uint8_t, kPieces> scalar;
};

// For `count` triangles of the draw, at most kTriangles, from `first`.
void Project(const Pipeline& pipeline, std::size_t first, std::size_t count, ProjectedBlock& block);

struct PieceBlock {
  template <class Value>
  using PerPiece = std::array<Value, ProjectedBlock::kPieces>;

  // For a kept piece that is not scalar.
  Piece PieceAt(std::size_t i) const {
    const auto limit = [&](int which) { return SpanLimit{at_top[which][i], per_row[which][i]}; };
    return {.left = {limit(0), limit(1)},
            .right = {limit(2), limit(3)},
            .bounds = {bounds[0][i], bounds[1][i], bounds[2][i], bounds[3][i]},
            .depth = {anchor[0][i], anchor[1][i], plane[0][i], plane[1][i], plane[2][i]},
            .front = front[i] != 0};
  }

  std::array<PerPiece<double>, 4> at_top;  // Two left limits, then two right ones.
  std::array<PerPiece<double>, 4> per_row;
  std::array<PerPiece<std::int32_t>, 4> bounds;  // In the order of Rect's fields.
  std::array<PerPiece<std::int32_t>, 2> anchor;  // These two, in the order of DepthPlane's.
  std::array<PerPiece<float>, 3> plane;
  PerPiece<std::int32_t> front;
  PerPiece<std::uint16_t> kept;  // Those that may cover a pixel, in order.
  std::size_t kept_count = 0;
};

// The rows of pieces so small that testing each fragment costs less than sorting them, for a draw
// whose order does not matter.
struct SmallSpans {
  static constexpr int kMaxRows = 16;
  static constexpr int kMaxColumns = 32;
  static constexpr std::size_t kPadding = 16;
  static constexpr int kColumnShift = 6;
  static constexpr int kRowShift = 19;
  static constexpr int kRowBias = kMaxImageSize / 2;  // So that a place fits in a signed lane.

  enum Field : std::uint8_t {
    kPlace,   // Row less its bias, first column, length less 1 and, in the lowest bit, facing.
    kAtRow,   // The bits of three floats: DepthPlane::AtRow,
    kAcross,  // the first column less the plane's,
    kPerX,    // and the plane's slope.
    kFields,
  };

  std::array<std::array<std::int32_t, kMaxRows * ProjectedBlock::kPieces + kPadding>, kFields>
      fields;
  std::size_t size = 0;
  int top = 0;  // They lie in these rows.
  int bottom = 0;
};

// Given `small`, it puts the small pieces there, and does not keep them.
void SetUpBlock(const Pipeline& pipeline, const ProjectedBlock& projected, PieceBlock& block,
                SmallSpans* small);

}  // namespace gnomon
