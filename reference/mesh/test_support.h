// Sums over a mesh's triangles, for tests.
#pragma once

#include "reference/mesh/mesh.h"

namespace gnomon {

inline Vec3d AreaNormal(const Mesh& mesh, const Triangle& triangle) {
  return AreaNormal(mesh.positions[triangle[0]], mesh.positions[triangle[1]],
                    mesh.positions[triangle[2]]);
}

inline double AreaOf(const Mesh& mesh) {
  double sum = 0;
  for (const Triangle& triangle : mesh.triangles) sum += Length(AreaNormal(mesh, triangle));
  return sum / 2;
}

// Of a closed mesh; negative if it is wound inwards.
inline double VolumeOf(const Mesh& mesh) {
  double sum = 0;
  for (const Triangle& triangle : mesh.triangles) {
    sum += Dot(AreaNormal(mesh, triangle), Widen(mesh.positions[triangle[0]]));
  }
  return sum / 6;
}

// Whether every vertex normal is on the side from which its triangles run counter-clockwise.
inline bool NormalsAgreeWithWinding(const Mesh& mesh) {
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t vertex : triangle) {
      if (Dot(AreaNormal(mesh, triangle), Widen(mesh.normals.at(vertex))) <= 0) return false;
    }
  }
  return true;
}

}  // namespace gnomon
