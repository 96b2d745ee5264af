#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "reference/mesh/model.h"
#include "reference/mesh/shapes.h"
#include "reference/mesh/test_support.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;

Mesh OneTriangle() {
  return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .triangles = {{0, 1, 2}}};
}

TEST(Flatten, PlacesAMeshAtEachOfItsNodesThroughTheirParents) {
  const Mesh mesh =
      Flatten({.meshes = {OneTriangle()},
               .nodes = {{.transform = Scaling({2, 2, 2}), .meshes = {0}},
                         {.parent = 0, .transform = Translation({0, 0, 3}), .meshes = {0}}}});
  EXPECT_THAT(mesh.positions, ElementsAre(Vec3{0, 0, 0}, Vec3{2, 0, 0}, Vec3{0, 2, 0},
                                          Vec3{0, 0, 6}, Vec3{2, 0, 6}, Vec3{0, 2, 6}));
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{3, 4, 5}));
  EXPECT_TRUE(mesh.normals.empty());
}

TEST(Flatten, AMirroredPartKeepsItsOutside) {
  const Mesh mesh = Flatten({.meshes = {MakeShape(Shape::kBox, 1)},
                             .nodes = {{.transform = Scaling({-2, 1, 1}), .meshes = {0}}}});
  EXPECT_EQ(VolumeOf(mesh), 2);
  EXPECT_TRUE(NormalsAgreeWithWinding(mesh));
}

TEST(Flatten, APartGetsTheAttributesThatOthersHave) {
  const Mesh mesh = Flatten(
      {.meshes = {OneTriangle(), MakeShape(Shape::kSheet, 1)}, .nodes = {{.meshes = {0, 1}}}});
  EXPECT_EQ(mesh.normals.at(2), (Vec3{0, 0, 1}));
  EXPECT_EQ(mesh.normals.at(6), (Vec3{0, 1, 0}));
  EXPECT_EQ(mesh.uvs.at(6), (Vec2{1, 1}));
}

TEST(Flatten, JointsPlaceASkinnedVertexAndItsNodeDoesNot) {
  Mesh skinned = OneTriangle();
  skinned.influences = {{{0}, {1}}, {{1, 0}, {0.75F, 0.25F}}, {}};
  const Mesh mesh = Flatten({.meshes = {skinned},
                             .nodes = {{.transform = Translation({100, 0, 0}), .meshes = {0}},
                                       {.transform = Translation({0, 0, 5})},
                                       {.parent = 1, .transform = Translation({0, 8, 0})}},
                             .joints = {{.node = 1, .inverse_bind = Translation({0, 0, -1})},
                                        {.node = 2, .inverse_bind = Translation({0, 0, -5})}}});
  EXPECT_THAT(mesh.positions, ElementsAre(Vec3{0, 0, 4}, Vec3{1, 6, 1}, Vec3{100, 1, 0}));
}

}  // namespace
}  // namespace gnomon
