#include "reference/mesh/adjacency.h"

#include <algorithm>
#include <numeric>

namespace gnomon {
namespace {

struct Side {
  Edge edge{};
  EdgeUse use{};
};

std::vector<Side> SidesOf(const Mesh& mesh, const Welding& welding) {
  std::vector<Side> sides;
  sides.reserve(3 * mesh.triangles.size());
  for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    if (welding.Collapses(mesh.triangles[triangle])) continue;
    const Triangle corners = welding.Corners(mesh.triangles[triangle]);
    for (int i = 0; i < 3; ++i) {
      const std::uint32_t start = corners[i];
      const std::uint32_t end = corners[(i + 1) % 3];
      sides.push_back({{std::min(start, end), std::max(start, end)}, {triangle, start < end}});
    }
  }
  return sides;
}

// A stable counting sort, so the time does not depend on how many edges meet at a vertex.
std::vector<Side> SortedBy(std::uint32_t Edge::* key, const std::vector<Side>& sides,
                           std::size_t vertices) {
  std::vector<std::uint32_t> next(vertices);
  for (const Side& side : sides) ++next[side.edge.*key];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  std::vector<Side> sorted(sides.size());
  for (const Side& side : sides) sorted[next[side.edge.*key]++] = side;
  return sorted;
}

}  // namespace

Adjacency BuildAdjacency(const Mesh& mesh) {
  Adjacency adjacency{.welding = Weld(mesh.positions)};
  const std::size_t vertices = adjacency.welding.vertex_of.size();
  std::vector<Side> sides = SidesOf(mesh, adjacency.welding);
  sides = SortedBy(&Edge::to, sides, vertices);
  sides = SortedBy(&Edge::from, sides, vertices);

  adjacency.uses.reserve(sides.size());
  for (const Side& side : sides) {
    if (adjacency.edges.empty() || adjacency.edges.back() != side.edge) {
      adjacency.edges.push_back(side.edge);
      adjacency.first_use.push_back(static_cast<std::uint32_t>(adjacency.uses.size()));
    }
    adjacency.uses.push_back(side.use);
  }
  adjacency.first_use.push_back(static_cast<std::uint32_t>(adjacency.uses.size()));
  return adjacency;
}

}  // namespace gnomon
