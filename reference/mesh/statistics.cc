#include "reference/mesh/statistics.h"

#include <algorithm>
#include <vector>

#include "reference/mesh/adjacency.h"

namespace gnomon {

MeshStatistics StatisticsOf(const Mesh& mesh) {
  const Adjacency adjacency = BuildAdjacency(mesh);
  MeshStatistics counts{.triangles = adjacency.uses.size() / 3, .edges = adjacency.edges.size()};
  counts.collapsed_triangles = mesh.triangles.size() - counts.triangles;
  std::vector<bool> used(adjacency.welding.vertex_of.size());
  for (std::size_t edge = 0; edge < adjacency.edges.size(); ++edge) {
    used[adjacency.edges[edge].from] = true;
    used[adjacency.edges[edge].to] = true;
    const std::span<const EdgeUse> uses = adjacency.UsesOf(edge);
    if (uses.size() == 1) ++counts.open_edges;
    if (uses.size() == 2 && uses[0].direction() == uses[1].direction()) ++counts.miswound_edges;
    if (uses.size() > 2) ++counts.non_manifold_edges;
  }
  counts.vertices = std::count(used.begin(), used.end(), true);
  return counts;
}

}  // namespace gnomon
