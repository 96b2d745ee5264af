#include "reference/render/passes/vertex_lighting.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace gnomon {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::SizeIs;

constexpr Vec3d kUp{0, 1, 0};

// In the plane y = 0, with one triangle wound each way.
Mesh Square(std::vector<Vec3> normals) {
  return {.positions = {{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}},
          .normals = std::move(normals),
          .triangles = {{0, 1, 2}, {0, 3, 2}}};
}

auto HasNormals(std::size_t count, const Vec3d& normal) {
  return Field(&VisibleSurface::vertices,
               AllOf(SizeIs(count), Each(Field(&SurfaceVertex::normal, normal))));
}

TEST(VisibleSurface, HasItsNormalsOnTheEyesSideWhateverTheMeshSays) {
  const Mesh square = Square({{0, 1, 0}, {0, -1, 0}, {0, -1, 0}, {0, 1, 0}});
  EXPECT_THAT(SurfaceSeenFrom({3, 2, 1}, square, {}), HasNormals(4, kUp));
  EXPECT_THAT(SurfaceSeenFrom({3, -2, 1}, square, {}), HasNormals(4, -kUp));
  EXPECT_THAT(SurfaceSeenFrom({3, 2, 1}, square, Scaling({-2, 3, 1})), HasNormals(4, kUp));
}

TEST(VisibleSurface, IsFlatWhereNormalsAreMissingOrZero) {
  EXPECT_THAT(SurfaceSeenFrom({3, 2, 1}, Square({}), {}), HasNormals(6, kUp));
  EXPECT_THAT(SurfaceSeenFrom({3, 2, 1}, Square(std::vector<Vec3>(4)), {}), HasNormals(6, kUp));
}

TEST(VisibleSurface, KeepsTheOrderOfCorners) {
  const VisibleSurface surface =
      SurfaceSeenFrom({3, 2, 1}, Square(std::vector<Vec3>(4, {0, 1, 0})), {});
  std::vector<std::uint32_t> sources;
  sources.reserve(surface.corners.size());
  for (const auto corner : surface.corners) sources.push_back(surface.vertices[corner].source);
  EXPECT_THAT(sources, ElementsAre(0, 1, 2, 0, 3, 2));
}

TEST(DiffuseColor, FollowsTheCosineAndIsBlackFromBehind) {
  const SurfaceVertex vertex{.position = {1, 1, 1}, .normal = kUp};
  const Vec3d full{1, 0.5, 0};
  EXPECT_THAT(DiffuseColor(vertex, {4, 5, 1, 1}, full), ElementsAre(0.8F, 0.4F, 0, 0));
  EXPECT_THAT(DiffuseColor(vertex, {4, 3, 0, 0}, full), ElementsAre(0.6F, 0.3F, 0, 0));
  EXPECT_THAT(DiffuseColor(vertex, {1, 0, 1, 1}, full), Each(0));
  EXPECT_THAT(DiffuseColor(vertex, {1, 1, 1, 1}, full), Each(0));
}

}  // namespace
}  // namespace gnomon
