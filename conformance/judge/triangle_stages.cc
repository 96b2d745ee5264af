#include "conformance/judge/triangle_stages.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace gnomon {
namespace {

[[gnu::always_inline]] inline double Inside(const Homogeneous& point, const ViewVolume& view,
                                            int plane) {
  switch (plane) {
    case 0: return point.x - view.xs.lo * point.w + view.error_xy;
    case 1: return view.xs.hi * point.w - point.x + view.error_xy;
    case 2: return point.y - view.ys.lo * point.w + view.error_xy;
    case 3: return view.ys.hi * point.w - point.y + view.error_xy;
    case 4: return point.z + view.error_z;
    default: return point.w - point.z + view.error_z;
  }
}

Homogeneous Between(const Homogeneous& a, const Homogeneous& b, double t) {
  return {a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z),
          a.w + t * (b.w - a.w)};
}

}  // namespace

void Outline::Cut(const ViewVolume& view, int plane) {
  const auto inside = [&](const Homogeneous& point) { return Inside(point, view, plane) >= 0; };
  if (std::ranges::all_of(corners_, inside)) return;
  clipped_ = true;
  const auto whole = corners_;
  corners_.clear();
  for (std::size_t i = 0; i < whole.size() && corners_.size() + 2 <= kMostOutlineCorners; ++i) {
    const Homogeneous& from = whole[i];
    const Homogeneous& to = whole[i + 1 == whole.size() ? 0 : i + 1];
    const double here = Inside(from, view, plane);
    const double there = Inside(to, view, plane);
    if (here >= 0) corners_.push_back(from);
    if ((here >= 0) == (there >= 0)) continue;
    corners_.push_back(here >= 0 ? Between(from, to, here / (here - there))
                                 : Between(to, from, there / (there - here)));
  }
}

Outline::Outline(std::span<const Homogeneous> corners, const ViewVolume& view)
    : corners_(corners.begin(), corners.end()) {
  const int planes = view.near_and_far ? 6 : 4;
  // Most triangles need no cut, and one pass shows it.
  double least = 0;
  for (const Homogeneous& corner : corners) {
    for (int plane = 0; plane < 6; ++plane) {
      if (plane < planes) least = std::min(least, Inside(corner, view, plane));
    }
  }
  for (int plane = 0; least < 0 && plane < planes; ++plane) Cut(view, plane);
}

double LeastW(std::span<const Homogeneous> corners) {
  return std::ranges::min(corners, {}, &Homogeneous::w).w;
}

double ErrorInPixels(double error, double w) {
  constexpr double kAnywhere = 4.0 * kMaxImageSize;  // A reach that no pixel lies beyond.
  return w * kAnywhere > error ? error / w : kAnywhere;
}

TriangleCorners CornersOf(const Geometry& geometry, TriangleId id, const SampleOffset& offset) {
  TriangleCorners corners;
  for (std::size_t i = 0; i < 3; ++i) {
    const JudgedVertex& vertex = geometry.vertices[geometry.triangles[id][i]];
    corners.at[i] = vertex.at;
    corners.at[i].x -= offset.x * vertex.at.w;
    corners.at[i].y -= offset.y * vertex.at.w;
    corners.error_xy = std::max<double>(corners.error_xy, vertex.error_xy);
    corners.error_z = std::max<double>(corners.error_z, vertex.error_z);
    if (vertex.at_planes) corners.at_planes |= 1 << i;
    corners.behind_eye |= vertex.at.w < 0;
    corners.on_grid &= vertex.on_grid;
    const double depth = vertex.at.z / vertex.at.w;
    corners.depths = Hull(corners.depths, vertex.at.w > 0 ? Interval{depth, depth} : kAnyDepth);
  }
  if (LeastW(corners.at) > 0) corners.depth_error = corners.error_z / LeastW(corners.at);
  return corners;
}

void ModelEdge(const JudgedVertex& from, const JudgedVertex& to, const ViewVolume& view,
               bool clipped, const Freedoms& freedoms, EdgeModel& edge) {
  edge.line = LineThrough(from.at, to.at);
  edge.from = from.at;
  edge.to = to.at;
  if (from.on_grid && to.on_grid && !(view.near_and_far && (from.at_planes || to.at_planes))) {
    edge.band = freedoms.api.top_left_ties ? -1 : 0;
    return;
  }
  if (from.at.w <= 0 && to.at.w <= 0) return;

  const double error = std::max(from.error_xy, to.error_xy);
  double least_w = std::min(from.at.w, to.at.w);
  if (clipped) {
    const Outline part(std::array{from.at, to.at}, {view.xs, view.ys, view.near_and_far, error,
                                                    std::max(from.error_z, to.error_z)});
    least_w = part.corners().empty() ? std::max(from.at.w, to.at.w) : LeastW(part.corners());
  }
  edge.hairline = ErrorInPixels(error, least_w);
  edge.reach = freedoms.snap + edge.hairline;
  // The second term is our own rounding, which matters only where the ends all but coincide. Each
  // coefficient is a product and a difference in double, or twice 2^-53 of its terms. At any pixel
  // those add up to no more than the product of the two sizes.
  const auto size = [](const Homogeneous& p) {
    return std::abs(p.x) + std::abs(p.y) + kMaxImageSize * std::abs(p.w);
  };
  edge.band = edge.reach * edge.line.Slope() + 0x1p-52 * (size(from.at) * size(to.at));
}

void PutOnScreen(const Outline& outline, ScreenOutline& screen) {
  for (const Homogeneous& corner : outline.corners()) {
    assert(corner.w > 0);
    const double inverse_w = 1 / corner.w;
    screen.points.push_back({corner.x * inverse_w, corner.y * inverse_w, corner.z * inverse_w});
  }
  for (std::size_t i = 0; i < screen.points.size(); ++i) {
    const ScreenOutline::Point& a = screen.points[i];
    screen.xs = Hull(screen.xs, {a.x, a.x});
    screen.ys = Hull(screen.ys, {a.y, a.y});
    screen.twice_area +=
        TwiceArea(screen.points[0], a, screen.points[i + 1 == screen.points.size() ? 0 : i + 1]);
  }
}

Conditioning ConditioningOf(const ScreenOutline& outline, const Movement& movement) {
  using Point = ScreenOutline::Point;
  Conditioning worst;
  double depth_thinness = 0;
  double deepest = 1;
  for (std::size_t i = 0; i < outline.points.size(); ++i) {
    const Point& a = outline.points[i];
    deepest = std::max(deepest, std::abs(a.z));
    for (std::size_t j = i + 1; j < outline.points.size(); ++j) {
      for (std::size_t k = j + 1; k < outline.points.size(); ++k) {
        const Point& b = outline.points[j];
        const Point& c = outline.points[k];
        const auto extent = [&](double Point::* axis) {
          return std::max({a.*axis, b.*axis, c.*axis}) - std::min({a.*axis, b.*axis, c.*axis});
        };
        const double twice_area = std::abs(TwiceArea(a, b, c));
        const double sides = extent(&Point::x) + extent(&Point::y);
        const double least_area = twice_area - movement.AreaDoubt(sides);
        worst.slope_leverage =
            std::max(worst.slope_leverage, least_area > 0 ? 2 * sides / least_area : kInfinity);
        if (twice_area == 0) continue;
        const double thinness = extent(&Point::x) * extent(&Point::y) / twice_area;
        worst.thinness = std::max(worst.thinness, thinness);
        depth_thinness = std::max(depth_thinness, thinness * extent(&Point::z));
      }
    }
  }
  worst.depth_error = 4 * kRoundoff * (deepest + depth_thinness);
  return worst;
}

TrianglePlanes PlanesOf(const TriangleCorners& corners, const Movement& movement,
                        std::array<EdgeModel, 3>& edges) {
  const auto& [a, b, c] = corners.at;
  const Linear opposite = edges[0].line;
  const double determinant = opposite.per_x * a.x + opposite.per_y * a.y + opposite.constant * a.w;
  const int sign = determinant < 0 ? -1 : 1;
  for (EdgeModel& edge : edges) {
    edge.line = {sign * edge.line.per_x, sign * edge.line.per_y, sign * edge.line.constant};
  }
  // Our own rounding is a few times 2^-53 of these terms. Within a chosen 2^9 of that, the
  // determinant says only that the triangle is flat, which permits more and never less.
  const double noise =
      std::abs(opposite.per_x * a.x) + std::abs(opposite.per_y * a.y) + std::abs(b.x * c.y * a.w);
  if (std::abs(determinant) <= 0x1p-44 * noise) return {.sign = sign};

  const double inverse_area = 1 / std::abs(determinant);
  TrianglePlanes planes{.sign = sign,
                        .inverse_area = inverse_area,
                        .depth = PlaneThrough({a.z, b.z, c.z}, edges, inverse_area),
                        .inverse_w = PlaneThrough({1, 1, 1}, edges, inverse_area)};
  for (std::size_t i = 0; corners.behind_eye && i < 3; ++i) {
    planes.drift +=
        movement.snap * (std::abs(corners.at[i].w) * inverse_area) * edges[i].line.Slope();
  }
  return planes;
}

Linear PlaneThrough(const std::array<double, 3>& values, const std::array<EdgeModel, 3>& edges,
                    double inverse_area) {
  Linear plane;
  for (std::size_t i = 0; i < 3; ++i) {
    const double weight = values[i] * inverse_area;
    plane.per_x += weight * edges[i].line.per_x;
    plane.per_y += weight * edges[i].line.per_y;
    plane.constant += weight * edges[i].line.constant;
  }
  return plane;
}

}  // namespace gnomon
