#pragma once

#include <string_view>
#include <vector>

#include "reference/mesh/mesh.h"
#include "reference/mesh/winged_edges.h"

namespace gnomon {

// A mesh file of the Nebula Device 1.
struct N3dFile {
  Mesh mesh{};  // Vertices keep their numbers, and normals and uvs are as written.
  std::vector<WingedEdge> winged_edges{};  // In range, but they may disagree with the triangles.
  bool has_colors = false;
};

// Positions are measured from `origin`. Throws InputError with the place and the cause, also if
// there is no triangle.
N3dFile ParseN3d(std::string_view text, const Vec3d& origin = {});

}  // namespace gnomon
