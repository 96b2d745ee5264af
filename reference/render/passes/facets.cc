#include "reference/render/passes/facets.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "reference/mesh/weld.h"

namespace gnomon {
namespace {

// Relative to a polygon's size: some tens of a float's rounding errors.
constexpr double kFlatness = 0x1p-18;

Vec3d TwiceAreaNormal(const ConvexPolygon& polygon) {
  Vec3d sum{};
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    sum = sum + Cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
  }
  return sum;
}

// Andrew 1979, "Another Efficient Algorithm for Convex Hulls in Two Dimensions".
ConvexPolygon HullOf(std::vector<Vec3d> points, const PlaneAxes& plane) {
  std::ranges::sort(points, {}, [&](const Vec3d& point) {
    const Vec3d local = plane.Local(point);
    return std::array{local.x, local.y, point.x, point.y, point.z};  // No tie is left to chance.
  });
  const auto turns_left = [&](const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    return Cross(plane.Local(b) - plane.Local(a), plane.Local(c) - plane.Local(a)).z > 0;
  };
  ConvexPolygon hull;
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = hull.size();
    for (const Vec3d& point : points) {
      while (hull.size() >= start + 2 && !turns_left(hull[hull.size() - 2], hull.back(), point)) {
        hull.pop_back();
      }
      hull.push_back(point);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

// Rounding leaves points of a straight edge, and copies of a corner, on a hull.
ConvexPolygon WithoutStraightCorners(const ConvexPolygon& hull) {
  ConvexPolygon kept;
  for (std::size_t i = 0; i < hull.size(); ++i) {
    const Vec3d& before = kept.empty() ? hull.back() : kept.back();
    const Vec3d& after =
        i + 1 < hull.size() || kept.empty() ? hull[(i + 1) % hull.size()] : kept[0];
    const Vec3d chord = after - before;
    if (Length(Cross(hull[i] - before, chord)) > kFlatness * Dot(chord, chord)) {
      kept.push_back(hull[i]);
    }
  }
  return kept;
}

}  // namespace

PlaneAxes AxesOf(const ConvexPolygon& polygon) {
  const Vec3d normal = Normalize(TwiceAreaNormal(polygon));
  const Vec3d v = Normalize(Cross(normal, polygon[1] - polygon[0]));
  return {polygon[0], Cross(v, normal), v, normal};
}

double AreaOf(const ConvexPolygon& polygon) { return Length(TwiceAreaNormal(polygon)) / 2; }

std::pair<Vec3d, Vec3d> ExtentOf(std::span<const ConvexPolygon> polygons, const PlaneAxes& plane) {
  constexpr double kHuge = std::numeric_limits<double>::max();
  Vec3d low{kHuge, kHuge, kHuge};
  Vec3d high = -low;
  for (const ConvexPolygon& polygon : polygons) {
    for (const Vec3d& corner : polygon) {
      low = Min(low, plane.Local(corner));
      high = Max(high, plane.Local(corner));
    }
  }
  return {low, high};
}

bool LiesIn(const ConvexPolygon& polygon, const PlaneAxes& plane) {
  double height = 0;
  double reach = 0;
  for (const Vec3d& corner : polygon) {
    height = std::max(height, std::abs(plane.Local(corner).z));
    reach = std::max(reach, Length(corner - plane.origin));
  }
  return height <= kFlatness * reach;
}

// Sutherland and Hodgman 1974, "Reentrant Polygon Clipping".
ConvexPolygon ClipToHalfSpace(const ConvexPolygon& polygon, const Vec4d& plane) {
  const auto height = [&](const Vec3d& point) { return Dot(plane, AsPoint(point)); };
  // From the inner end, so that neighbours agree on the crossing.
  const auto crossing = [&](const Vec3d& in, const Vec3d& out) {
    return in + height(in) / (height(in) - height(out)) * (out - in);
  };
  ConvexPolygon kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d& from = polygon[i];
    const Vec3d& to = polygon[(i + 1) % polygon.size()];
    if (height(from) >= 0) kept.push_back(from);
    if (height(from) > 0 && height(to) < 0) kept.push_back(crossing(from, to));
    if (height(from) < 0 && height(to) > 0) kept.push_back(crossing(to, from));
  }
  if (kept.size() < 3) kept.clear();
  return kept;
}

ConvexPolygon ClipToView(const ConvexPolygon& polygon, const Matrix& to_clip) {
  const auto& [x, y, z, w] = to_clip.rows;
  ConvexPolygon kept = ClipToHalfSpace(polygon, z);
  for (const Vec4d& side : {x, y}) {
    kept = ClipToHalfSpace(kept, {w.x + side.x, w.y + side.y, w.z + side.z, w.w + side.w});
    kept = ClipToHalfSpace(kept, {w.x - side.x, w.y - side.y, w.z - side.z, w.w - side.w});
  }
  return kept;
}

std::vector<ConvexPolygon> FusePolygons(std::vector<ConvexPolygon> pieces, const PlaneAxes& plane) {
  if (pieces.size() < 2) return pieces;
  std::vector<Vec3d> points;
  double area = 0;
  for (const ConvexPolygon& piece : pieces) {
    points.insert(points.end(), piece.begin(), piece.end());
    area += AreaOf(piece);
  }
  ConvexPolygon hull = WithoutStraightCorners(HullOf(std::move(points), plane));
  if (hull.size() < 3 || std::abs(AreaOf(hull) - area) > kFlatness * area) return pieces;
  return {std::move(hull)};
}

namespace {

using WeldedEdge = std::pair<std::uint32_t, std::uint32_t>;

WeldedEdge EdgeAt(const Triangle& corners, int side) {
  return std::minmax(corners[side], corners[(side + 1) % 3]);
}

// Along the triangle's edge that gives the smallest rectangle, and so the smallest lightmap.
PlaneAxes TightestAxes(ConvexPolygon triangle, std::span<const ConvexPolygon> parts) {
  std::array<PlaneAxes, 3> choices;
  for (PlaneAxes& axes : choices) {
    axes = AxesOf(triangle);
    std::ranges::rotate(triangle, triangle.begin() + 1);
  }
  return std::ranges::min(choices, {}, [&](const PlaneAxes& axes) {
    const auto [low, high] = ExtentOf(parts, axes);
    return (high.x - low.x) * (high.y - low.y);
  });
}

}  // namespace

std::vector<Facet> FacetsOf(const Mesh& mesh, const Matrix& object_to_world, std::size_t most) {
  const Welding welding = Weld(mesh.positions);
  std::vector<ConvexPolygon> placed(mesh.triangles.size());
  std::vector<bool> waiting(placed.size());
  std::map<WeldedEdge, std::vector<std::uint32_t>> triangles_at;
  for (std::uint32_t i = 0; i < placed.size(); ++i) {
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3& position = mesh.positions[mesh.triangles[i][corner]];
      placed[i].push_back(TransformPoint(object_to_world, Widen(position)));
      triangles_at[EdgeAt(welding.Corners(mesh.triangles[i]), corner)].push_back(i);
    }
    waiting[i] = AreaOf(placed[i]) > 0;
  }

  std::vector<Facet> facets;
  for (std::uint32_t seed = 0; seed < placed.size() && facets.size() <= most; ++seed) {
    if (!waiting[seed]) continue;
    waiting[seed] = false;
    Facet facet{.plane = AxesOf(placed[seed]), .triangles = {seed}};
    for (std::size_t next = 0; next < facet.triangles.size(); ++next) {
      const std::uint32_t triangle = facet.triangles[next];
      facet.parts.push_back(placed[triangle]);
      for (int side = 0; side < 3; ++side) {
        const WeldedEdge edge = EdgeAt(welding.Corners(mesh.triangles[triangle]), side);
        // Erasing keeps an edge of very many triangles from being searched by each of them.
        std::erase_if(triangles_at.at(edge), [&](std::uint32_t neighbour) {
          if (waiting[neighbour] && LiesIn(placed[neighbour], facet.plane)) {
            waiting[neighbour] = false;
            facet.triangles.push_back(neighbour);
          }
          return !waiting[neighbour];
        });
      }
    }
    facet.parts = FusePolygons(std::move(facet.parts), facet.plane);
    facet.plane = TightestAxes(placed[seed], facet.parts);
    facets.push_back(std::move(facet));
  }
  return facets;
}

}  // namespace gnomon
