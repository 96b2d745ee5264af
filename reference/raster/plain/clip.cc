#include "reference/raster/plain/clip.h"

#include <algorithm>
#include <span>

namespace gnomon {
namespace {

constexpr int kPlanes = 6;
constexpr int kSidePlanes = 4;

// Not negative on the inside. The sides lie at `reach` times the viewport's half size.
double Distance(const ClipVertex& vertex, int plane, double reach) {
  const auto [x, y, z, w] = vertex.position;
  switch (plane) {
    case 0: return reach * w + x;
    case 1: return reach * w - x;
    case 2: return reach * w + y;
    case 3: return reach * w - y;
    case 4: return z;
    default: return w - z;
  }
}

unsigned Outcode(const ClipVertex& vertex, double reach) {
  unsigned code = 0;
  for (int plane = 0; plane < kPlanes; ++plane) {
    code |= static_cast<unsigned>(Distance(vertex, plane, reach) < 0) << plane;
  }
  return code;
}

// Always from the inner end to the outer, whichever way the polygon runs: that is what makes
// neighbours agree.
ClipVertex Crossing(const ClipVertex& inner, const ClipVertex& outer, int plane) {
  const double depth_inside = Distance(inner, plane, kGuardBand);
  const double t = depth_inside / (depth_inside - Distance(outer, plane, kGuardBand));
  ClipVertex crossing = inner;
  for (int i = 0; i < 4; ++i) crossing.position[i] += t * (outer.position[i] - inner.position[i]);
  for (int i = 0; i < 3; ++i) crossing.weights[i] += t * (outer.weights[i] - inner.weights[i]);
  return crossing;
}

void ClipToPlane(ClipPolygon& polygon, int plane) {
  const auto inside = [plane](const ClipVertex& v) { return Distance(v, plane, kGuardBand) >= 0; };
  if (std::ranges::all_of(std::span(polygon.corners).first(polygon.size), inside)) return;
  const ClipPolygon whole = polygon;
  polygon.size = 0;
  for (std::size_t i = 0; i < whole.size; ++i) {
    const ClipVertex& from = whole.corners[i];
    const ClipVertex& to = whole.corners[i + 1 == whole.size ? 0 : i + 1];
    if (inside(from)) polygon.corners[polygon.size++] = from;
    if (inside(from) == inside(to)) continue;
    polygon.corners[polygon.size++] =
        inside(from) ? Crossing(from, to, plane) : Crossing(to, from, plane);
  }
}

}  // namespace

void Clip(ClipPolygon& polygon, bool depth_clamp) {
  const int planes = depth_clamp ? kSidePlanes : kPlanes;
  unsigned all_outside_view = (1U << planes) - 1;
  unsigned any_outside_guard = 0;
  for (const ClipVertex& corner : std::span(polygon.corners).first(3)) {
    all_outside_view &= Outcode(corner, 1);
    any_outside_guard |= Outcode(corner, kGuardBand) & ((1U << planes) - 1);
  }
  if (all_outside_view != 0) polygon.size = 0;
  for (int plane = 0; plane < planes && any_outside_guard != 0; ++plane) {
    ClipToPlane(polygon, plane);
  }
  // The sides leave w <= 0 only at the eye itself, and a triangle through the eye is seen edge on.
  if (std::ranges::any_of(std::span(polygon.corners).first(polygon.size),
                          [](const ClipVertex& corner) { return corner.position[3] <= 0; })) {
    polygon.size = 0;
  }
}

}  // namespace gnomon
