#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

// Appends n - 2 triangles for a polygon of n >= 3 indices into finite positions. Their boundary is
// always the polygon's, so a closed mesh stays closed. If the polygon does not cross itself, they
// cover it once and each has an area, except for one at each repeated corner.
void Triangulate(std::span<const Vec3> positions, std::span<const std::uint32_t> polygon,
                 std::vector<Triangle>& triangles);

}  // namespace gnomon
