#pragma once

#include <cstddef>
#include <vector>

#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

inline constexpr std::size_t kMaxPlanes = 64;

// The triangles of a mesh that lie in one plane, whichever way they face.
struct FlatPart {
  Vec4d plane{};         // Its product with a point is the point's height above it.
  double thickness = 0;  // A point within this height is in the plane.
  std::vector<Triangle> triangles{};
};

// Triangles without area are left out. Throws InputError if there are more than kMaxPlanes parts.
std::vector<FlatPart> SplitIntoPlanes(const Mesh& mesh);

}  // namespace gnomon
