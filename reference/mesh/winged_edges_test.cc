#include "reference/mesh/winged_edges.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace gnomon {
namespace {

using Records = std::vector<WingedEdge>;

Mesh Tetrahedron() {
  return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
          .triangles = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
}

// With no welding or adjacency: each side is compared with every record so far.
Records BySearch(const Mesh& mesh) {
  const auto first_at = [&](std::uint32_t vertex) {
    const auto first = std::ranges::find(mesh.positions, mesh.positions[vertex]);
    return static_cast<std::uint32_t>(first - mesh.positions.begin());
  };
  Records records;
  for (const Triangle& triangle : mesh.triangles) {
    for (std::size_t side = 0; side < 3; ++side) {
      const std::uint32_t a = first_at(triangle[side]);
      const std::uint32_t b = first_at(triangle[(side + 1) % 3]);
      const std::uint32_t tip = first_at(triangle[(side + 2) % 3]);
      if (a == b || b == tip || tip == a) break;
      const auto known = std::ranges::find_if(records, [&](const WingedEdge& r) {
        return ((r.from == a && r.to == b) || (r.from == b && r.to == a)) &&
               (r.first_wing == tip || r.second_wing == tip || r.first_wing == r.second_wing);
      });
      if (known == records.end()) {
        records.push_back({a, b, tip, tip});
      } else if (known->first_wing != tip && known->second_wing != tip) {
        known->second_wing = tip;
      }
    }
  }
  return records;
}

TEST(WingedEdges, FollowTheTrianglesAndTheirSides) {
  EXPECT_EQ(
      WingedEdgesOf(Tetrahedron()),
      (Records{
          {0, 2, 1, 3}, {2, 1, 0, 3}, {1, 0, 2, 3}, {1, 3, 0, 2}, {3, 0, 1, 2}, {3, 2, 0, 1}}));
}

TEST(WingedEdges, OfAnySoupEqualThoseFoundBySearchAndPassTheCheck) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](std::uint32_t n) { return static_cast<std::uint32_t>(random() % n); };
    Mesh mesh;
    for (int i = 0; i < 10; ++i) mesh.positions.push_back({static_cast<float>(below(8)), 0, 0});
    for (unsigned i = 0; i < seed % 40; ++i) {
      mesh.triangles.push_back({below(10), below(10), below(10)});
    }
    const Records records = WingedEdgesOf(mesh);
    ASSERT_EQ(records, BySearch(mesh)) << "seed " << seed;
    ASSERT_EQ(CheckWingedEdges(mesh, records), WingedEdgeFaults{}) << "seed " << seed;
  }
}

TEST(WingedEdges, TheCheckComparesPositions) {
  Mesh mesh = Tetrahedron();
  mesh.positions.insert(mesh.positions.end(), {{0, 0, 1}, {5, 5, 5}});
  EXPECT_EQ(CheckWingedEdges(mesh, {}), (WingedEdgeFaults{.missing = 6}));
  EXPECT_EQ(CheckWingedEdges(mesh, Records{{2, 0, 4, 1}}), (WingedEdgeFaults{.missing = 5}));
  // A closed edge called open, a wing that is no triangle's, and an edge that is none.
  EXPECT_EQ(CheckWingedEdges(mesh, Records{{0, 2, 1, 1}, {0, 2, 1, 5}, {0, 5, 1, 2}}),
            (WingedEdgeFaults{.wrong = 3, .missing = 6}));
}

}  // namespace
}  // namespace gnomon
