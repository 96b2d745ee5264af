#include "reference/shadow/volume.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <utility>

#include "reference/mesh/shapes.h"
#include "reference/shadow/silhouette.h"

namespace gnomon {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Pair;
using ::testing::UnorderedElementsAre;

constexpr Vec4 kLampAbove{0.125, 4, 0.25, 1};
constexpr Vec4 kSunOverhead{0, 1, 0, 0};

// Counter-clockwise from above.
Mesh Square() {
  return {.positions = {{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}},
          .triangles = {{0, 1, 2}, {0, 2, 3}}};
}

auto Runs(std::uint32_t from, std::uint32_t to) { return ElementsAre(from, to); }

std::size_t CountAtInfinity(const ShadowVolume& volume) {
  return std::ranges::count(volume.vertices, 0.0F, [](const Float4& each) { return each[3]; });
}

TEST(Silhouette, OfASquareIsItsOutlineAsTheLightSeesIt) {
  const ShadowCaster square(Square());
  EXPECT_THAT(FindSilhouette(square, kLampAbove).edges,
              UnorderedElementsAre(Runs(0, 1), Runs(1, 2), Runs(2, 3), Runs(3, 0)));
  EXPECT_THAT(FindSilhouette(square, {0, -4, 0, 1}).edges,
              UnorderedElementsAre(Runs(1, 0), Runs(2, 1), Runs(3, 2), Runs(0, 3)));
}

TEST(Silhouette, DoesNotDependOnHowTrianglesAreWound) {
  Mesh mixed = Square();
  mixed.triangles[1] = {0, 3, 2};
  const Silhouette silhouette = FindSilhouette(ShadowCaster(mixed), kLampAbove);
  EXPECT_THAT(silhouette.weights, ElementsAre(1, -1));
  EXPECT_EQ(silhouette.edges, FindSilhouette(ShadowCaster(Square()), kLampAbove).edges);
}

TEST(Silhouette, ListsAnEdgeOnceForEachLayerThatEndsAtIt) {
  Mesh layers = Square();
  layers.triangles = {{0, 1, 2}, {0, 1, 2}, {2, 1, 0}, {0, 0, 3}};
  const Silhouette silhouette = FindSilhouette(ShadowCaster(layers), kLampAbove);
  EXPECT_THAT(silhouette.weights, ElementsAre(1, 1, -1, 0));
  EXPECT_EQ(silhouette.edges.size(), 9);
  EXPECT_EQ(std::ranges::count(silhouette.edges, std::array<std::uint32_t, 2>{2, 0}), 3);
}

TEST(Silhouette, OfABoxUnderAnOverheadSunRunsRoundItsBottom) {
  const ShadowCaster box(MakeShape(Shape::kBox, 1));
  const Silhouette silhouette = FindSilhouette(box, kSunOverhead);
  ASSERT_EQ(silhouette.edges.size(), 4);
  for (const auto& [from, to] : silhouette.edges) {
    EXPECT_EQ(box.positions[from].y, -0.5);
    EXPECT_EQ(box.positions[to].y, -0.5);
  }
}

TEST(Volume, LeavesOutTrianglesThatFaceAwayOnlyFromASolidWithTheLightOutside) {
  Mesh box = MakeShape(Shape::kBox, 1);
  EXPECT_EQ(BuildVolume(ShadowCaster(box), kLampAbove).near_caps, 2);
  EXPECT_EQ(BuildVolume(ShadowCaster(box), {0.25, 0, 0, 1}).near_caps, 12);
  EXPECT_EQ(BuildVolume(ShadowCaster(box), {0.5, 0, 0, 1}).near_caps, 12);
  box.solid = false;
  EXPECT_EQ(BuildVolume(ShadowCaster(box), kLampAbove).near_caps, 12);
}

TEST(Volume, HasOnePointAtInfinityAndNoFarCapForADirectionalLight) {
  const ShadowCaster square(Square());
  const ShadowVolume sun = BuildVolume(square, kSunOverhead);
  EXPECT_EQ(CountAtInfinity(sun), 1);
  EXPECT_EQ(sun.corners.size(), 3 * (2 + 4));

  const ShadowVolume lamp = BuildVolume(square, kLampAbove);
  EXPECT_EQ(CountAtInfinity(lamp), 4);
  EXPECT_EQ(lamp.corners.size(), 3 * (2 + 8 + 2));
}

TEST(Volume, EndsAtItsDistanceInTheWorldsUnits) {
  const ShadowCaster square(Square());
  // In the world the lamp is 4 above the corner at the origin, and the next corner is 3 along x.
  const VolumeEnd end{.distance = 10, .object_to_world = Scaling({3, 2, 1})};
  EXPECT_THAT(BuildVolume(square, {0, 2, 0, 1}, end).vertices,
              ::testing::IsSupersetOf({Float4{0, -5, 0, 1}, Float4{3, -4, 0, 1}}));

  const ShadowVolume sun = BuildVolume(square, kSunOverhead, end);
  EXPECT_THAT(sun.vertices, ::testing::IsSupersetOf({Float4{0, -5, 0, 1}, Float4{1, -5, 1, 1}}));
  EXPECT_EQ(CountAtInfinity(sun), 0);
  EXPECT_EQ(sun.corners.size(), 3 * (2 + 8 + 2));
}

TEST(Volume, HoldsNoNegativeZeroOnTheCaster) {
  Mesh square = Square();
  square.positions[0] = {-0.0F, -0.0F, -0.0F};
  for (const Float4& vertex : BuildVolume(ShadowCaster(square), kLampAbove).vertices) {
    if (vertex[3] == 0) continue;
    EXPECT_TRUE(std::ranges::none_of(vertex, [](float x) { return std::signbit(x); }));
  }
}

TEST(Volume, BalancingScalesOnlyVerticesAtInfinityAndByPowersOfTwo) {
  ShadowVolume volume{.vertices = {{9, 0, 0, 1}, {3000, -1000, 0, 0}, {0, 0, 0.125, 0}, {}}};
  BalanceVerticesAtInfinity(kIdentity, volume);
  EXPECT_THAT(volume.vertices, ElementsAre(Float4{9, 0, 0, 1}, Float4{5.859375, -1.953125, 0, 0},
                                           Float4{0, 0, 8, 0}, Float4{}));
}

// On so coarse a grid, vertices coincide, triangles repeat or collapse, and planes hold the light.
TEST(Volume, OfAnySoupIsClosed) {
  std::mt19937 random(1);
  const auto coordinate = [&] { return static_cast<float>(random() % 3); };
  for (int round = 0; round < 200; ++round) {
    Mesh soup;
    for (std::uint32_t i = 0; i < 60; ++i) {
      soup.positions.push_back({coordinate(), coordinate(), coordinate()});
      if (i % 3 == 2) soup.triangles.push_back({i - 2, i - 1, i});
    }
    const Vec4 light{coordinate(), coordinate(), 1, static_cast<float>(round % 2)};
    const auto end = round % 4 < 2 ? std::nullopt : std::optional(VolumeEnd{1.5});
    const ShadowVolume volume = BuildVolume(ShadowCaster(soup), light, end);

    std::map<std::pair<std::uint32_t, std::uint32_t>, int> sums;
    for (std::size_t i = 0; i < volume.corners.size(); ++i) {
      const std::uint32_t from = volume.corners[i];
      const std::uint32_t to = volume.corners[i - i % 3 + (i + 1) % 3];
      sums[std::minmax(from, to)] += (from < to) == (i < volume.first_turned) ? 1 : -1;
    }
    ASSERT_FALSE(sums.empty());
    ASSERT_THAT(sums, Each(Pair(::testing::_, 0))) << "round " << round;
  }
}

}  // namespace
}  // namespace gnomon
