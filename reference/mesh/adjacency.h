#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/mesh/mesh.h"
#include "reference/mesh/weld.h"

namespace gnomon {

// Between two welded vertices, with from < to.
struct Edge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  friend bool operator==(const Edge&, const Edge&) = default;
};

// A triangle on an edge.
class EdgeUse {
 public:
  EdgeUse() = default;
  EdgeUse(std::uint32_t triangle, bool forwards) : bits_(2 * triangle + (forwards ? 1 : 0)) {}

  // An index into Mesh::triangles.
  std::uint32_t triangle() const { return bits_ / 2; }
  // 1 if the triangle runs from Edge::from to Edge::to, and -1 if the other way.
  int direction() const { return 2 * static_cast<int>(bits_ % 2) - 1; }

 private:
  std::uint32_t bits_ = 0;
};

// The edges of any soup. Give each triangle a weight: the boundary of their sum holds each edge as
// often as the sum of weight * direction over its uses. That signed multiplicity needs no repair of
// open, non-manifold or inconsistently wound meshes. Triangles that collapse are on no edge.
struct Adjacency {
  Welding welding{};
  std::vector<Edge> edges{};               // Ordered by `from`, then by `to`.
  std::vector<std::uint32_t> first_use{};  // For each edge, and one more for the end.
  std::vector<EdgeUse> uses{};             // Ordered by edge, then by triangle.

  std::span<const EdgeUse> UsesOf(std::size_t edge) const {
    return std::span(uses).subspan(first_use[edge], first_use[edge + 1] - first_use[edge]);
  }
};

// Takes linear time, but for sorting the edges that meet at each vertex.
Adjacency BuildAdjacency(const Mesh& mesh);

}  // namespace gnomon
