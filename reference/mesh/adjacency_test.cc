#include "reference/mesh/adjacency.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <utility>

#include "reference/mesh/statistics.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;

TEST(Weld, JoinsEqualPositionsAndNoOthers) {
  const std::vector<Vec3> positions{
      {1, 0, 0}, {2, 0, 0}, {1, -0.0F, 0}, {std::nextafter(1.0F, 2.0F), 0, 0}, {2, 0, -0.0F}};
  const Welding welding = Weld(positions);
  EXPECT_THAT(welding.welded_of, ElementsAre(0, 1, 0, 2, 1));
  EXPECT_THAT(welding.vertex_of, ElementsAre(0, 1, 3));
}

TEST(Adjacency, AnEmptyMeshHasNoEdges) { EXPECT_EQ(StatisticsOf({}), MeshStatistics{}); }

// Its few places make many seams, repeated triangles and collapsed ones.
Mesh RandomSoup(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned end) { return static_cast<std::uint32_t>(random() % end); };
  Mesh mesh;
  for (int i = 0; i < 30; ++i) {
    mesh.positions.push_back({static_cast<float>(below(4)), static_cast<float>(below(3)), 0});
  }
  for (int i = 0; i < 60; ++i) mesh.triangles.push_back({below(30), below(30), below(30)});
  return mesh;
}

using EdgeKey = std::pair<std::uint32_t, std::uint32_t>;
using Uses = std::vector<std::pair<std::uint32_t, int>>;

std::map<EdgeKey, Uses> EdgesByMap(const Mesh& mesh) {
  std::map<std::pair<float, float>, std::uint32_t> numbers;
  for (const Vec3& p : mesh.positions) numbers.emplace(std::pair(p.x, p.y), numbers.size());
  std::map<EdgeKey, Uses> edges;
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    Triangle corners = mesh.triangles[t];
    for (std::uint32_t& i : corners) i = numbers.at({mesh.positions[i].x, mesh.positions[i].y});
    const auto [a, b, c] = corners;
    if (a == b || b == c || a == c) continue;
    for (const auto& [from, to] : {EdgeKey(a, b), EdgeKey(b, c), EdgeKey(c, a)}) {
      edges[std::minmax(from, to)].emplace_back(t, from < to ? 1 : -1);
    }
  }
  return edges;
}

TEST(Adjacency, ListsEveryUseOfEveryEdgeOfASoupInOrder) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Mesh mesh = RandomSoup(seed);
    const Adjacency adjacency = BuildAdjacency(mesh);
    std::vector<std::pair<EdgeKey, Uses>> found;
    for (const Edge& edge : adjacency.edges) {
      Uses uses;
      for (const EdgeUse use : adjacency.UsesOf(found.size())) {
        uses.emplace_back(use.triangle(), use.direction());
      }
      found.emplace_back(EdgeKey(edge.from, edge.to), uses);
    }
    const std::map<EdgeKey, Uses> expected = EdgesByMap(mesh);
    EXPECT_EQ(found, decltype(found)(expected.begin(), expected.end())) << "seed " << seed;
  }
}

TEST(Statistics, CountEachFlawOfATetrahedron) {
  Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {5, 5, 5}, {0, 0, 0}},
            .triangles = {{5, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
  MeshStatistics expected{.vertices = 4, .triangles = 4, .edges = 6};
  EXPECT_EQ(StatisticsOf(mesh), expected);

  mesh.triangles.push_back({0, 5, 4});
  expected.collapsed_triangles = 1;
  EXPECT_EQ(StatisticsOf(mesh), expected);

  mesh.triangles[3] = {3, 2, 1};
  expected.miswound_edges = 3;
  EXPECT_EQ(StatisticsOf(mesh), expected);

  mesh.triangles.back() = {0, 1, 4};
  EXPECT_EQ(StatisticsOf(mesh), (MeshStatistics{.vertices = 5,
                                                .triangles = 5,
                                                .edges = 8,
                                                .open_edges = 2,
                                                .non_manifold_edges = 1,
                                                .miswound_edges = 3}));
}

}  // namespace
}  // namespace gnomon
