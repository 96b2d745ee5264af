#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

constexpr bool HasRepeatedCorner(const Triangle& triangle) {
  const auto [a, b, c] = triangle;
  return a == b || b == c || c == a;
}

// Vertices at exactly the same position (-0 equals 0) are one welded vertex. The mesh itself is
// not changed. Welded vertices are numbered in the order in which they first appear.
struct Welding {
  std::vector<std::uint32_t> welded_of{};  // For each vertex of the mesh, its welded vertex.
  std::vector<std::uint32_t> vertex_of{};  // For each welded vertex, its first vertex of the mesh.

  Triangle Corners(const Triangle& triangle) const {
    return {welded_of[triangle[0]], welded_of[triangle[1]], welded_of[triangle[2]]};
  }

  // Whether two of the triangle's corners are one welded vertex.
  bool Collapses(const Triangle& triangle) const { return HasRepeatedCorner(Corners(triangle)); }
};

Welding Weld(std::span<const Vec3> positions);

}  // namespace gnomon
