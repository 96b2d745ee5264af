// Convex polygons in the image, in pixels from its top left corner.
#pragma once

#include <vector>

#include "reference/math/vector.h"

namespace gnomon {

// Points have z = 1. A line is a vector too: its inside is where the dot product is positive.
using ScreenPolygon = std::vector<Vec3d>;

ScreenPolygon Clipped(const ScreenPolygon& polygon, const Vec3d& line);

// False for a polygon so thin that rounding may have made it, as between two neighbours.
bool HasArea(const ScreenPolygon& polygon);

// The polygon runs clockwise in the image, and lies inside each of these lines.
std::vector<Vec3d> EdgesOf(const ScreenPolygon& polygon);

}  // namespace gnomon
