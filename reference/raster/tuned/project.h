// Transforms and snaps a block of triangles at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "reference/raster/plain/pipeline.h"
#include "reference/raster/plain/setup.h"

namespace gnomon {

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

}  // namespace gnomon
