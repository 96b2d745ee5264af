#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <utility>

#include "reference/math/matrix.h"
#include "reference/mesh/statistics.h"
#include "reference/mesh/test_support.h"
#include "reference/mesh/triangulate.h"

namespace gnomon {
namespace {

Mesh Triangulated(const std::vector<Vec3>& corners) {
  std::vector<std::uint32_t> polygon(corners.size());
  std::iota(polygon.begin(), polygon.end(), 0);
  Mesh mesh{.positions = corners};
  Triangulate(corners, polygon, mesh.triangles);
  return mesh;
}

// Whether the triangles' directed edges, less the outline's, cancel.
bool KeepsTheOutline(const Mesh& mesh) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> sums;
  const auto add = [&](std::uint32_t a, std::uint32_t b) {
    sums[std::minmax(a, b)] += a < b ? 1 : -1;
  };
  for (const Triangle& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) add(triangle[i], triangle[(i + 1) % 3]);
  }
  const auto n = static_cast<std::uint32_t>(mesh.positions.size());
  for (std::uint32_t i = 0; i < n; ++i) add((i + 1) % n, i);
  return mesh.triangles.size() == n - 2 &&
         std::ranges::all_of(sums, [](const auto& sum) { return sum.second == 0; });
}

// With the outline kept, an overlap or a filled notch adds to the unsigned area.
void ExpectCover(const std::vector<Vec3>& corners, double area, std::size_t repeats = 0) {
  const Mesh mesh = Triangulated(corners);
  EXPECT_TRUE(KeepsTheOutline(mesh));
  EXPECT_EQ(AreaOf(mesh), area);
  const auto flat = [&](const Triangle& t) { return AreaNormal(mesh, t) == Vec3d{}; };
  EXPECT_EQ(static_cast<std::size_t>(std::ranges::count_if(mesh.triangles, flat)), repeats);
}

void ExpectCoverInEveryOrder(std::vector<Vec3> corners, double area, std::size_t repeats = 0) {
  for (std::size_t order = 0; order < 2 * corners.size(); ++order) {
    SCOPED_TRACE(order);
    if (order == corners.size()) std::ranges::reverse(corners);
    std::ranges::rotate(corners, corners.begin() + 1);
    ExpectCover(corners, area, repeats);
  }
}

TEST(Triangulate, AnLKeepsItsNotchInAllTwelveOrdersAndInEachPlane) {
  for (const Vec3d& turn : {Vec3d{}, Vec3d{90, 0, 0}, Vec3d{0, 90, 0}}) {
    std::vector<Vec3> corners{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    for (Vec3& corner : corners) corner = Narrow(TransformPoint(Rotation(turn), Widen(corner)));
    ExpectCoverInEveryOrder(corners, 3);
  }
}

TEST(Triangulate, CornersInLineGiveNoTriangleWithoutArea) {
  ExpectCoverInEveryOrder({{0, 0}, {1, 0}, {2, 0}, {3, 0}, {0, 2}}, 3);
  ExpectCoverInEveryOrder({{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}}, 4);
}

TEST(Triangulate, ARepeatedCornerCostsOneCollapsedTriangle) {
  ExpectCoverInEveryOrder({{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}}, 3, 2);
}

TEST(Triangulate, AHoleReachedByADoubleEdgeStaysEmpty) {
  ExpectCoverInEveryOrder(
      {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8);
}

TEST(Triangulate, RandomSkylinesAreCoveredOnce) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<Vec3> corners;
    double area = 0;
    for (int i = 0; i < 26; ++i) {
      const auto x = static_cast<float>(i < 13 ? i : 25 - i);
      const auto height = static_cast<float>(1 + random() % 4);
      corners.push_back({x, i < 13 ? -height : height});
      area += x == 0 || x == 12 ? height / 2 : height;
    }
    ExpectCover(corners, area);
  }
}

TEST(Triangulate, AnOutlineThatCrossesItselfIsStillKept) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const auto coordinate = [&] { return static_cast<float>(random() % (1 + seed % 5)); };
    std::vector<Vec3> corners(4 + seed % 11);
    for (Vec3& corner : corners) corner = {coordinate(), coordinate(), coordinate()};
    EXPECT_TRUE(KeepsTheOutline(Triangulated(corners))) << "seed " << seed;
  }
}

TEST(Triangulate, ACircleDentedByRoundingHasNoTriangleTurnedOver) {
  constexpr int kCorners = 5000;
  std::vector<Vec3> corners;
  for (int i = 0; i < kCorners; ++i) {
    const double degrees = 360.0 * i / kCorners;
    corners.push_back(Narrow(Vec3d{100 + CosDegrees(degrees), 100 + SinDegrees(degrees), 0}));
  }
  const Mesh mesh = Triangulated(corners);
  EXPECT_EQ(StatisticsOf(mesh).open_edges, corners.size());
  for (const Triangle& triangle : mesh.triangles) ASSERT_GT(AreaNormal(mesh, triangle).z, 0);
}

}  // namespace
}  // namespace gnomon
