#include "reference/raster/plain/setup.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/frame/stencil_rules.h"

namespace gnomon {
namespace {

constexpr int kHalfPixel = kSubpixels / 2;

// To the nearest subpixel, ties to even.
Subpixel SnapToGrid(double pixels) {
  return static_cast<Subpixel>(std::llrint(pixels * kSubpixels));
}

// The first pixel whose centre is at or past the coordinate.
int FirstCenterFrom(Subpixel at) { return (at + kHalfPixel - 1) >> kSubpixelBits; }

// The top-left rule never takes a centre on the right or the bottom limit.
Rect CentersWithin(const std::array<WindowVertex, 3>& corners) {
  const auto [left, right] = std::minmax({corners[0].x, corners[1].x, corners[2].x});
  const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
  const int x = FirstCenterFrom(left);
  const int y = FirstCenterFrom(top);
  return {x, y, FirstCenterFrom(right) - x, FirstCenterFrom(bottom) - y};
}

// Doubled. y points down, so a positive area runs clockwise in the image.
std::int64_t SignedArea(const std::array<WindowVertex, 3>& corners) {
  const auto& [a, b, c] = corners;
  return std::int64_t{b.x - a.x} * (c.y - a.y) - std::int64_t{b.y - a.y} * (c.x - a.x);
}

EdgeFunction EdgeBetween(const WindowVertex& from, const WindowVertex& to, std::int64_t sign) {
  const std::int64_t dx = sign * (to.x - from.x);
  const std::int64_t dy = sign * (to.y - from.y);
  return {.per_x = -dy * kSubpixels,
          .per_y = dx * kSubpixels,
          .at_origin = dx * (kHalfPixel - from.y) - dy * (kHalfPixel - from.x)};
}

// One step of constant bias: 1 for fixed point, and for float the last place of the deepest corner.
double BiasStep(const std::array<WindowVertex, 3>& corners, DepthFormat format) {
  if (!IsFloat(format)) return 1;
  const double deepest = std::max({corners[0].depth, corners[1].depth, corners[2].depth,
                                   double{std::numeric_limits<float>::min()}});
  return std::ldexp(1.0, std::ilogb(deepest) - 23);
}

float Narrow(double value) {
  return static_cast<float>(std::clamp(value, -kMaxPlaneTerm, kMaxPlaneTerm));
}

DepthPlane PlaneThrough(const std::array<WindowVertex, 3>& corners, const SnappedTriangle& triangle,
                        std::int64_t area, const Pipeline& pipeline) {
  const Rect& viewport = pipeline.viewport;
  const int x = std::clamp(corners[0].x >> kSubpixelBits, viewport.x, viewport.right() - 1);
  const int y = std::clamp(corners[0].y >> kSubpixelBits, viewport.y, viewport.bottom() - 1);
  const double inverse_area = 1 / static_cast<double>(area);
  const double rise1 = (corners[1].depth - corners[0].depth) * inverse_area;
  const double rise2 = (corners[2].depth - corners[0].depth) * inverse_area;
  const auto rise = [&](std::int64_t edge1, std::int64_t edge2) {
    return rise1 * static_cast<double>(edge1) + rise2 * static_cast<double>(edge2);
  };
  const EdgeFunction& edge1 = triangle.edges[1];
  const EdgeFunction& edge2 = triangle.edges[2];
  const double per_x = rise(edge1.per_x, edge2.per_x);
  const double per_y = rise(edge1.per_y, edge2.per_y);
  double at_anchor = corners[0].depth + rise(edge1.At(x, y), edge2.At(x, y));

  const DepthState& depth = pipeline.state.depth;
  if (depth.bias_constant != 0 || depth.bias_slope != 0) {
    at_anchor += depth.bias_slope * std::max(std::abs(per_x), std::abs(per_y)) +
                 depth.bias_constant * BiasStep(corners, pipeline.format);
  }
  return {x, y, Narrow(at_anchor), Narrow(per_x), Narrow(per_y)};
}

}  // namespace

WindowVertex ToWindow(const ClipVertex& vertex, const Pipeline& pipeline) {
  const auto [x, y, z, w] = vertex.position;
  const double inverse_w = 1 / w;
  // Close to the eye, rounding in the clipper can leave a corner outside the band.
  const auto project = [&](double c) { return std::clamp(c * inverse_w, -kGuardBand, kGuardBand); };
  const Rect& viewport = pipeline.viewport;
  WindowPosition window{.x = viewport.x + (1 + project(x)) * (0.5 * viewport.width),
                        .y = viewport.y + (1 - project(y)) * (0.5 * viewport.height)};
  if (pipeline.options->snap) window = pipeline.options->snap(window);
  const double near = pipeline.state.depth.range_min;
  const double far = pipeline.state.depth.range_max;
  return {.x = Subpixel{SnapToGrid(window.x) - SubpixelsToSample(pipeline, 0)},
          .y = Subpixel{SnapToGrid(window.y) - SubpixelsToSample(pipeline, 1)},
          .depth = (near + z * inverse_w * (far - near)) * DepthScale(pipeline.format),
          .inverse_w = inverse_w,
          .weights = vertex.weights};
}

std::array<EdgeFunction, 3> EdgesOf(const std::array<WindowVertex, 3>& corners) {
  const auto& [a, b, c] = corners;
  const std::int64_t sign = SignedArea(corners) > 0 ? 1 : -1;
  return {EdgeBetween(b, c, sign), EdgeBetween(c, a, sign), EdgeBetween(a, b, sign)};
}

std::optional<SnappedTriangle> SetUpTriangle(const std::array<WindowVertex, 3>& corners,
                                             const Pipeline& pipeline) {
  const std::int64_t area = SignedArea(corners);
  const bool front = (area > 0) == (pipeline.state.front_face == Winding::kClockwise);
  const Rect bounds = Intersect(CentersWithin(corners), pipeline.drawable);
  if (area == 0 || bounds.empty() || IsCulled(pipeline.state.cull, front)) return std::nullopt;

  SnappedTriangle triangle{.edges = EdgesOf(corners), .bounds = bounds, .front = front};
  triangle.depth = PlaneThrough(corners, triangle, std::abs(area), pipeline);
  return triangle;
}

}  // namespace gnomon
