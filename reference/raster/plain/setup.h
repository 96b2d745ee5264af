// From a triangle of a draw to the snapped pieces that are filled; Pineda 1988, "A Parallel
// Algorithm for Polygon Rasterization".
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "reference/raster/plain/clip.h"
#include "reference/raster/plain/depth.h"
#include "reference/raster/plain/pipeline.h"

namespace gnomon {

inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;

// A snapped coordinate, in 1/kSubpixels of a pixel. It serves as a number, but no count of pixels
// serves as it. The guard band keeps differences within 2^23.
enum Subpixel : std::int32_t {};

// How far the drawn sample lies from the pixel's centre along an axis. The snapped corners are
// moved back by as much, so all later stages take the sample for the centre.
inline int SubpixelsToSample(const Pipeline& pipeline, int axis) {
  return (pipeline.position[axis] - kPixelCenter[axis]) * (kSubpixels / 16);
}

// Unclipped depth has no limit. This one keeps a plane's float arithmetic finite.
inline constexpr double kMaxPlaneTerm = 0x1p100;

struct WindowVertex {
  Subpixel x{};
  Subpixel y{};
  double depth = 0;  // Scaled: see DepthScale.
  double inverse_w = 0;
  std::array<double, 3> weights{};
};

// Twice the area, in square subpixels, that the edge spans with a pixel's centre; positive on the
// triangle's side. It is below 2^48, so it is exact in a double too.
struct EdgeFunction {
  std::int64_t per_x = 0;
  std::int64_t per_y = 0;
  std::int64_t at_origin = 0;

  constexpr std::int64_t At(int x, int y) const { return per_x * x + per_y * y + at_origin; }

  // The top-left rule: a centre on the edge is inside only for a left edge or a level top edge.
  constexpr std::int64_t LeastInside() const {
    return per_x > 0 || (per_x == 0 && per_y > 0) ? 0 : 1;
  }
};

struct SnappedTriangle {
  std::array<EdgeFunction, 3> edges{};  // Each opposite the corner of its index.
  Rect bounds{};                        // Holds every covered pixel that the draw can reach.
  DepthPlane depth{};
  bool front = false;

  bool Covers(int x, int y) const {
    return std::ranges::all_of(
        edges, [&](const EdgeFunction& edge) { return edge.At(x, y) >= edge.LeastInside(); });
  }
};

WindowVertex ToWindow(const ClipVertex& vertex, const Pipeline& pipeline);

std::array<EdgeFunction, 3> EdgesOf(const std::array<WindowVertex, 3>& corners);

// None if it is culled, has no area or reaches no pixel.
std::optional<SnappedTriangle> SetUpTriangle(const std::array<WindowVertex, 3>& corners,
                                             const Pipeline& pipeline);

// Calls fill(triangle, corners) for each piece of the draw's triangle `index`: the clipped polygon
// as a fan. Each piece has its own facing, which keeps counts watertight where snapping folds one.
// `polygon` is scratch space.
template <class Fill>
void ForEachPiece(const Pipeline& pipeline, std::size_t index, ClipPolygon& polygon,
                  const Fill& fill) {
  polygon.size = 3;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const Float4 position = pipeline.fetch.Position(pipeline.fetch.VertexAt(3 * index + corner));
    polygon.corners[corner] = {.position = Transform(pipeline.state.matrix, position)};
    polygon.corners[corner].weights[corner] = 1;
  }
  Clip(polygon, pipeline.state.depth.clamp);
  if (polygon.size < 3) return;
  std::array<WindowVertex, 3> corners{ToWindow(polygon.corners[0], pipeline), WindowVertex{},
                                      ToWindow(polygon.corners[1], pipeline)};
  for (std::size_t last = 2; last < polygon.size; ++last) {
    corners[1] = corners[2];
    corners[2] = ToWindow(polygon.corners[last], pipeline);
    if (const auto triangle = SetUpTriangle(corners, pipeline)) fill(*triangle, corners);
  }
}

}  // namespace gnomon
