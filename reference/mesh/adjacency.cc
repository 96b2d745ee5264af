#include "reference/mesh/adjacency.h"

#include <algorithm>
#include <numeric>

namespace gnomon {
namespace {

// A triangle's side, less its Edge::from. As integers, sides are ordered by `to`, then by triangle.
using Side = std::uint64_t;

Side MakeSide(std::uint32_t to, std::uint32_t triangle, bool forwards) {
  return Side{to} << 32 | Side{triangle} << 1 | (forwards ? 1U : 0U);
}
std::uint32_t EndOf(Side side) { return static_cast<std::uint32_t>(side >> 32); }
EdgeUse UseOf(Side side) { return {static_cast<std::uint32_t>(side) >> 1, (side & 1) != 0}; }

// Calls visit(from, side).
template <typename Visit>
void ForEachSide(const Mesh& mesh, const Welding& welding, Visit visit) {
  for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    const Triangle corners = welding.Corners(mesh.triangles[triangle]);
    if (HasRepeatedCorner(corners)) continue;
    for (int i = 0; i < 3; ++i) {
      const std::uint32_t start = corners[i];
      const std::uint32_t end = corners[(i + 1) % 3];
      visit(std::min(start, end), MakeSide(std::max(start, end), triangle, start < end));
    }
  }
}

// Every side, by a counting sort on Edge::from.
class SidesByVertex {
 public:
  SidesByVertex(const Mesh& mesh, const Welding& welding) : first_(welding.vertex_of.size() + 2) {
    // Counted two places on, so that filling moves each start into its own place.
    ForEachSide(mesh, welding, [&](std::uint32_t from, Side) { ++first_[from + 2]; });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    sides_.resize(first_.back());
    ForEachSide(mesh, welding,
                [&](std::uint32_t from, Side side) { sides_[first_[from + 1]++] = side; });
  }

  std::size_t size() const { return sides_.size(); }
  std::span<Side> From(std::uint32_t vertex) {
    return std::span(sides_).subspan(first_[vertex], first_[vertex + 1] - first_[vertex]);
  }

 private:
  std::vector<std::uint32_t> first_;
  std::vector<Side> sides_;
};

bool StartsAnEdge(std::span<const Side> sorted, std::size_t i) {
  return i == 0 || EndOf(sorted[i]) != EndOf(sorted[i - 1]);
}

}  // namespace

Adjacency BuildAdjacency(const Mesh& mesh) {
  Adjacency adjacency{.welding = Weld(mesh.positions)};
  const std::size_t vertices = adjacency.welding.vertex_of.size();
  SidesByVertex all_sides(mesh, adjacency.welding);
  std::size_t edges = 0;
  for (std::uint32_t from = 0; from < vertices; ++from) {
    const std::span<Side> sides = all_sides.From(from);
    std::ranges::sort(sides);
    for (std::size_t i = 0; i < sides.size(); ++i) edges += StartsAnEdge(sides, i) ? 1 : 0;
  }

  adjacency.edges.resize(edges);
  adjacency.first_use.resize(edges + 1);
  adjacency.uses.resize(all_sides.size());
  std::uint32_t edge = 0;
  std::uint32_t use = 0;
  for (std::uint32_t from = 0; from < vertices; ++from) {
    const std::span<const Side> sides = all_sides.From(from);
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (StartsAnEdge(sides, i)) {
        adjacency.edges[edge] = {from, EndOf(sides[i])};
        adjacency.first_use[edge++] = use;
      }
      adjacency.uses[use++] = UseOf(sides[i]);
    }
  }
  adjacency.first_use.back() = use;
  return adjacency;
}

}  // namespace gnomon
