#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"
#include "reference/shadow/shadow_server.h"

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

// Shadows by casters flattened onto each plane of the attached receivers. A pass leaves 1 in the
// stencil wherever a visible receiver is shadowed, however many triangles overlap there. It reads
// no ShadowOptions and no VolumeStyle.
std::unique_ptr<ShadowServer> MakePlanarServer();

}  // namespace gnomon
