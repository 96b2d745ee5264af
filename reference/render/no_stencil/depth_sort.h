// Sorts triangles from back to front without cutting any, since a cut triangle would no longer
// have the depth of its own near cap. Where triangles cross, or overlap in a ring, no one order
// serves, so the image is cut instead.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "reference/frame/image.h"
#include "reference/math/vector.h"

namespace gnomon {

// Which of two triangles is behind the other, and where.

// Convex polygons in the image, in pixels from its top left corner.

// Points have z = 1. A line is a vector too: its inside is where the dot product is positive.
using ScreenPolygon = std::vector<Vec3d>;

ScreenPolygon Clipped(const ScreenPolygon& polygon, const Vec3d& line);

// False for a polygon so thin that rounding may have made it, as between two neighbours.
bool HasArea(const ScreenPolygon& polygon);

// The polygon runs clockwise in the image, and lies inside each of these lines.
std::vector<Vec3d> EdgesOf(const ScreenPolygon& polygon);

struct ScreenTriangle {
  ScreenPolygon polygon{};  // The part in view; empty if there is none.
  Vec3d nearness{};         // Its dot product with a point is 1 / w there.
  std::uint32_t object = 0;
};

// The corners are in clip space. The part nearer than `near_distance` is cut off.
ScreenTriangle Project(const std::array<Vec4d, 3>& corners, int width, int height,
                       double near_distance);

struct Overlap {
  std::uint32_t back = 0;
  std::uint32_t front = 0;
  ScreenPolygon where{};
  // Two triangles that cross have an overlap on each side of this line, one after the other.
  std::optional<Vec3d> crossing{};
};

// In one plane a later object is in front, and an object does not overlap itself. Throws
// InputError if too many pairs lie close together.
std::vector<Overlap> FindOverlaps(std::span<const ScreenTriangle> triangles);

struct SortedRegion {
  std::vector<Rect> pixels{};
  // From back to front. Within the region, the triangles of one layer do not overlap.
  std::vector<std::vector<std::uint32_t>> layers{};
};

// Each pixel is in one region. Without `may_cut` there is one region, and a ring of overlaps is
// broken somewhere. Throws InputError if the triangles are too tangled.
std::vector<SortedRegion> SortByDepth(std::span<const ScreenTriangle> triangles, int width,
                                      int height, bool may_cut);

}  // namespace gnomon
