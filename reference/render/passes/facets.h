// The techniques that light whole polygons find them in a mesh's triangles.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "reference/math/matrix.h"
#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

using ConvexPolygon = std::vector<Vec3d>;

// Perpendicular unit vectors, with Cross(u, v) = normal, at a point of a plane.
struct PlaneAxes {
  Vec3d origin{};
  Vec3d u{1, 0, 0};
  Vec3d v{0, 1, 0};
  Vec3d normal{0, 0, 1};

  // Along u, along v, and the height above the plane.
  constexpr Vec3d Local(const Vec3d& point) const {
    const Vec3d offset = point - origin;
    return {Dot(offset, u), Dot(offset, v), Dot(offset, normal)};
  }

  // The other side of the same plane.
  constexpr PlaneAxes Reversed() const { return {origin, u, -v, -normal}; }

  friend constexpr bool operator==(const PlaneAxes&, const PlaneAxes&) = default;
};

// u runs along the first edge, and the corners run counter-clockwise about the normal, which is
// zero if the polygon has no area.
PlaneAxes AxesOf(const ConvexPolygon& polygon);

double AreaOf(const ConvexPolygon& polygon);

// The least and the greatest of the corners' local coordinates.
std::pair<Vec3d, Vec3d> ExtentOf(std::span<const ConvexPolygon> polygons, const PlaneAxes& plane);

// Whether the polygon lies in the plane, to within the rounding of a mesh's floats.
bool LiesIn(const ConvexPolygon& polygon, const PlaneAxes& plane);

// The part where Dot(plane, (point, 1)) >= 0. It is empty if fewer than three corners are left.
ConvexPolygon ClipToHalfSpace(const ConvexPolygon& polygon, const Vec4d& plane);

// The part beyond the near plane and in view.
ConvexPolygon ClipToView(const ConvexPolygon& polygon, const Matrix& to_clip);

// One polygon if the pieces, which lie in the plane, tile a convex shape; otherwise the pieces.
std::vector<ConvexPolygon> FusePolygons(std::vector<ConvexPolygon> pieces, const PlaneAxes& plane);

// Triangles in one plane that are joined by their edges.
struct Facet {
  PlaneAxes plane{};
  std::vector<std::uint32_t> triangles{};
  std::vector<ConvexPolygon> parts{};  // One if the facet is convex; otherwise its triangles.
};

// In the world. Each triangle that has an area is in exactly one.
// It stops once it has more than `most`.
std::vector<Facet> FacetsOf(const Mesh& mesh, const Matrix& object_to_world,
                            std::size_t most = SIZE_MAX);

}  // namespace gnomon
