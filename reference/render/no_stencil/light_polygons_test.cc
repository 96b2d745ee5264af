#include "reference/render/no_stencil/light_polygons.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "reference/mesh/shapes.h"
#include "reference/render/passes/facets.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

SurfacePolygon Tile(double left, double right, double z = 0, int surface = 0) {
  return {{{left, -10, z}, {right, -10, z}, {right, 10, z}, {left, 10, z}}, surface};
}

// It cuts a circle of radius 4 from the plane z = 0.
const SphereLight kLight{.center = {1, 0, 3}, .radius = 5};

TEST(Facets, AFinelyDividedBoxHasSixSquaresHoweverItIsTurned) {
  const std::vector<Facet> facets =
      FacetsOf(MakeShape(Shape::kBox, 7), Rotation({10, 25, 70}) * Scaling({2, 2, -2}));
  ASSERT_THAT(facets, SizeIs(6));
  for (const Facet& facet : facets) {
    EXPECT_THAT(facet.triangles, SizeIs(98));
    ASSERT_THAT(facet.parts, ElementsAre(SizeIs(4)));
    EXPECT_NEAR(AreaOf(facet.parts[0]), 4, 1e-9);
  }
}

TEST(Facets, AxesFollowAWallsSidesAndNotItsDiagonal) {
  for (const Facet& facet : FacetsOf(MakeShape(Shape::kRoom, 2), {})) {
    const auto [low, high] = ExtentOf(facet.parts, facet.plane);
    EXPECT_EQ(high - low, (Vec3d{1, 1, 0}));
  }
}

TEST(Facets, AConcaveFacetKeepsItsTrianglesAndALineIsLeftOut) {
  const Mesh dart{.positions = {{0, 0, 0}, {2, 1, 0}, {0, 2, 0}, {1, 1, 0}},
                  .triangles = {{0, 1, 3}, {3, 1, 2}, {0, 0, 1}}};
  const std::vector<Facet> facets = FacetsOf(dart, {});
  ASSERT_THAT(facets, SizeIs(1));
  EXPECT_THAT(facets[0].parts, SizeIs(2));
}

TEST(LightPolygons, TheSquareAboutTheCircleIsClippedToThePolygon) {
  const std::vector<LightPolygon> cuts = CutLightPolygons(kLight, std::vector{Tile(-15, 1)});
  ASSERT_THAT(cuts, SizeIs(1));
  EXPECT_EQ(cuts[0].plane.origin, (Vec3d{1, 0, 0}));
  EXPECT_EQ(cuts[0].radius, 4);
  ASSERT_THAT(cuts[0].pieces, SizeIs(1));
  EXPECT_THAT(cuts[0].pieces[0].corners, UnorderedElementsAre(Vec3d{-3, -4, 0}, Vec3d{1, -4, 0},
                                                              Vec3d{1, 4, 0}, Vec3d{-3, 4, 0}));
}

TEST(LightPolygons, NoneIsMadeWhereTheSphereMissesThePolygon) {
  const SurfacePolygon in_the_squares_corner{{{4.5, 3.5, 0}, {9, 3.5, 0}, {4.5, 9, 0}}};
  const std::vector polygons{Tile(-9, 9, -2), Tile(5, 9), Tile(-9, 9, 3), in_the_squares_corner};
  EXPECT_THAT(CutLightPolygons(kLight, polygons), IsEmpty());
}

TEST(LightPolygons, CoplanarOnesMerge) {
  const std::vector<LightPolygon> cuts = CutLightPolygons(
      kLight, std::vector{Tile(-9, 0), Tile(-9, 9, 5), Tile(0, 2), Tile(2, 9, 0, /*surface=*/1)});
  ASSERT_THAT(cuts, SizeIs(2));
  EXPECT_THAT(cuts[0].sources, ElementsAre(0, 2, 3));
  ASSERT_THAT(cuts[0].pieces, SizeIs(2));
  EXPECT_THAT(cuts[0].pieces[0].corners, SizeIs(4));
  EXPECT_NEAR(AreaOf(cuts[0].pieces[0].corners), 5 * 8, 1e-9);
  EXPECT_NEAR(AreaOf(cuts[0].pieces[1].corners), 3 * 8, 1e-9);
  EXPECT_EQ(cuts[1].plane.normal, (Vec3d{0, 0, -1}));
}

TEST(LightPolygons, AGapBetweenCoplanarOnesStaysDark) {
  const std::vector<LightPolygon> cuts =
      CutLightPolygons(kLight, std::vector{Tile(-9, 0), Tile(1, 9)});
  ASSERT_THAT(cuts, SizeIs(1));
  EXPECT_THAT(cuts[0].pieces, SizeIs(2));
}

TEST(LightPolygons, TheDiscHasTheSpheresBrightnessAtItsCentreAndItsPlateau) {
  const LightPolygon cut{.height = 3, .radius = 4};
  EXPECT_EQ(DiscOf(cut, kLight).color.x, 0.4);
  // Unfaded within 5, which is 4 in the plane.
  const LightDisc disc = DiscOf({.height = 3, .radius = 16}, {.radius = 20, .falloff = 0.75});
  EXPECT_EQ(disc.color.x, 1);
  EXPECT_EQ(disc.falloff, 0.75);
}

TEST(LightPolygonCache, RebuildsOnlyWhenTheLightOrItsSectorMoves) {
  LightPolygonCache cache;
  cache.SetSector("", {Tile(-9, 9)});
  SphereLight light = kLight;
  EXPECT_THAT(cache.PolygonsOf(0, light), SizeIs(1));
  light.color = {0.1, 0.2, 0.3};
  light.falloff = 0.5;
  cache.SetSector("", {Tile(-9, 9)});
  cache.SetSector("attic", {Tile(-9, 9, 4), Tile(-9, 9, 5)});
  EXPECT_THAT(cache.PolygonsOf(0, light), SizeIs(1));
  EXPECT_EQ(cache.builds(), 1);

  light.center.x = 2;
  EXPECT_EQ(cache.PolygonsOf(0, light).at(0).plane.origin, (Vec3d{2, 0, 0}));
  cache.SetSector("", {Tile(-9, 9, -20)});
  EXPECT_THAT(cache.PolygonsOf(0, light), IsEmpty());
  light.sector = "attic";
  EXPECT_THAT(cache.PolygonsOf(0, light), SizeIs(2));
  EXPECT_EQ(cache.builds(), 4);
}

}  // namespace
}  // namespace gnomon
