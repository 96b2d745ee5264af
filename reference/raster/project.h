// Transforms and snaps a block of triangles at once, and drops those that can reach no pixel.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "reference/raster/pipeline.h"
#include "reference/raster/setup.h"

namespace gnomon {

struct ProjectedBlock {
  static constexpr std::size_t kTriangles = 128;
  template <class Value>
  using PerCorner = std::array<std::array<Value, kTriangles>, 3>;

  // As ToWindow gives it, for a triangle that is not to be clipped.
  WindowVertex Corner(std::size_t triangle, std::size_t corner) const {
    WindowVertex vertex{x[corner][triangle], y[corner][triangle], depth[corner][triangle],
                        inverse_w[corner][triangle]};
    vertex.weights[corner] = 1;
    return vertex;
  }

  PerCorner<std::int32_t> x;
  PerCorner<std::int32_t> y;
  PerCorner<double> depth;
  PerCorner<double> inverse_w;
  std::array<std::int32_t, kTriangles> clipped;  // Not 0 for one that ForEachPiece must set up.
  std::array<std::uint8_t, kTriangles> kept;     // The triangles that may draw, in order.
  std::size_t kept_count = 0;
};

// For `count` triangles of the draw, at most kTriangles, from `first`.
void Project(const Pipeline& pipeline, std::size_t first, std::size_t count, ProjectedBlock& block);

}  // namespace gnomon
