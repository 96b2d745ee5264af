#pragma once

#include <cstddef>

#include "reference/mesh/mesh.h"

namespace gnomon {

// Counts after welding.
struct MeshStatistics {
  std::size_t vertices = 0;             // That a triangle uses.
  std::size_t triangles = 0;            // That do not collapse.
  std::size_t collapsed_triangles = 0;  // With two corners at one position.
  std::size_t edges = 0;
  std::size_t open_edges = 0;          // With one triangle.
  std::size_t non_manifold_edges = 0;  // With three or more.
  std::size_t miswound_edges = 0;      // With two that run the same way.
  friend bool operator==(const MeshStatistics&, const MeshStatistics&) = default;
};

MeshStatistics StatisticsOf(const Mesh& mesh);

}  // namespace gnomon
