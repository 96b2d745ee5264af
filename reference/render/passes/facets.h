// The techniques that light whole polygons find them in a mesh's triangles.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/math/matrix.h"
#include "reference/mesh/mesh.h"
#include "reference/render/passes/convex_polygon.h"

namespace gnomon {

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
