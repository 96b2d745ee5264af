#include "reference/mesh/winged_edges.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "reference/mesh/adjacency.h"

namespace gnomon {
namespace {

// Which side of the triangle lies on the edge. Side i runs from corner i to the next.
std::size_t SideOn(const Edge& edge, EdgeUse use, const Mesh& mesh, const Welding& welding) {
  const Triangle corners = welding.Corners(mesh.triangles[use.triangle()]);
  return std::ranges::find(corners, use.direction() > 0 ? edge.from : edge.to) - corners.begin();
}

// An edge's welded ends, the lower first, and then a triangle's third corner.
using Wing = std::array<std::uint32_t, 3>;

Wing WingOf(std::uint32_t from, std::uint32_t to, std::uint32_t tip) {
  return {std::min(from, to), std::max(from, to), tip};
}

// Sorted, and each once.
std::vector<Wing> WingsOf(const Mesh& mesh, const Welding& welding) {
  std::vector<Wing> wings;
  for (const Triangle& triangle : mesh.triangles) {
    if (welding.Collapses(triangle)) continue;
    const auto [a, b, c] = welding.Corners(triangle);
    wings.insert(wings.end(), {WingOf(a, b, c), WingOf(b, c, a), WingOf(c, a, b)});
  }
  std::ranges::sort(wings);
  wings.erase(std::ranges::unique(wings).begin(), wings.end());
  return wings;
}

bool OnEarlierEdge(const Wing& a, const Wing& b) {
  return std::pair(a[0], a[1]) < std::pair(b[0], b[1]);
}

}  // namespace

std::vector<WingedEdge> WingedEdgesOf(const Mesh& mesh) {
  const Adjacency adjacency = BuildAdjacency(mesh);
  const Welding& welding = adjacency.welding;
  std::vector<std::optional<WingedEdge>> started_by_side(3 * mesh.triangles.size());
  std::vector<std::size_t> last_edge_of_tip(welding.vertex_of.size(),
                                            std::numeric_limits<std::size_t>::max());
  for (std::size_t edge = 0; edge < adjacency.edges.size(); ++edge) {
    WingedEdge* open = nullptr;
    for (const EdgeUse use : adjacency.UsesOf(edge)) {
      Triangle triangle = welding.Corners(mesh.triangles[use.triangle()]);
      for (std::uint32_t& corner : triangle) corner = welding.vertex_of[corner];
      const std::size_t side = SideOn(adjacency.edges[edge], use, mesh, welding);
      const std::uint32_t tip = triangle[(side + 2) % 3];
      if (std::exchange(last_edge_of_tip[welding.welded_of[tip]], edge) == edge) continue;
      if (open == nullptr) {
        open = &started_by_side[std::size_t{3} * use.triangle() + side].emplace(
            WingedEdge{triangle[side], triangle[(side + 1) % 3], tip, tip});
      } else {
        open->second_wing = tip;
        open = nullptr;
      }
    }
  }
  std::vector<WingedEdge> records;
  for (const std::optional<WingedEdge>& record : started_by_side) {
    if (record) records.push_back(*record);
  }
  return records;
}

WingedEdgeFaults CheckWingedEdges(const Mesh& mesh, std::span<const WingedEdge> records) {
  const Welding welding = Weld(mesh.positions);
  const std::vector<std::uint32_t>& welded = welding.welded_of;
  const std::vector<Wing> wings = WingsOf(mesh, welding);
  std::vector<bool> recorded(wings.size());  // Kept at the first wing of each edge.
  WingedEdgeFaults faults;
  for (const WingedEdge& record : records) {
    const Wing first = WingOf(welded[record.from], welded[record.to], welded[record.first_wing]);
    const Wing second = {first[0], first[1], welded[record.second_wing]};
    const auto on_edge = std::ranges::equal_range(wings, first, OnEarlierEdge);
    if (std::ranges::binary_search(on_edge, first) && std::ranges::binary_search(on_edge, second) &&
        (first != second || on_edge.size() % 2 == 1)) {
      recorded[on_edge.begin() - wings.begin()] = true;
    } else {
      ++faults.wrong;
    }
  }
  for (std::size_t i = 0; i < wings.size(); ++i) {
    if (!recorded[i] && (i == 0 || OnEarlierEdge(wings[i - 1], wings[i]))) ++faults.missing;
  }
  return faults;
}

}  // namespace gnomon
