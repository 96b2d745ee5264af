#include "reference/scene/scene.h"

#include <gtest/gtest.h>

namespace gnomon {
namespace {

constexpr Camera kCamera{
    .position = {10, 0, 0}, .look_at = {3, 0, 0}, .up = {1, 2, 0}, .fov = 90, .near_distance = 2};

Vec4d Clip(const Vec4d& world) {
  return ProjectionMatrix(kCamera, 2) * ViewMatrix(kCamera) * world;
}

TEST(Camera, TheNearPlanesTopRightCornerIsClipSpaces) {
  EXPECT_EQ(Clip({8, 2, -4, 1}), (Vec4d{2, 2, 0, 2}));
}

TEST(Camera, InfinityLiesJustShortOfDepthOne) {
  EXPECT_EQ(Clip({-1, 0, 0, 0}), (Vec4d{0, 0, 4095.0 / 4096, 1}));
}

TEST(Camera, AFarDistanceGivesItsDepthAndLeavesTheProjectionAlone) {
  Camera camera = kCamera;
  EXPECT_EQ(FarDepth(camera), 1);
  camera.far_distance = 16;
  const Vec4d far_point = Clip({-6, 0, 0, 1});
  EXPECT_EQ(FarDepth(camera), far_point.z / far_point.w);
  EXPECT_EQ(ProjectionMatrix(camera, 2), ProjectionMatrix(kCamera, 2));
}

TEST(Camera, AxesOfEitherHandednessBecomeRightUpAndForward) {
  for (const double right : {3.0, -3.0}) {
    const Camera camera{.position = {1, 1, 1},
                        .axes = CameraAxes{{0, right, 0}, {0, 0, 2}, {5, 0, 0}}};
    EXPECT_EQ(TransformPoint(ViewMatrix(camera), {8, 1 + right, 5}), (Vec3d{3, 4, -7}));
  }
}

TEST(Camera, TheRuleSaysWhichSideSpansTheFieldOfView) {
  // The tangents of half the horizontal and half the vertical angle.
  const auto tangents = [](FovRule rule, double aspect) {
    const Matrix m = ProjectionMatrix({.fov = 90, .fov_rule = rule}, aspect);
    return std::pair(1 / m.rows[0].x, 1 / m.rows[1].y);
  };
  EXPECT_EQ(tangents(FovRule::kVertical, 0.5), std::pair(0.5, 1.0));
  EXPECT_EQ(tangents(FovRule::kHorizontal, 2), std::pair(1.0, 0.5));
  EXPECT_EQ(tangents(FovRule::kAtLeast, 2), std::pair(2.0, 1.0));
  EXPECT_EQ(tangents(FovRule::kAtLeast, 0.5), std::pair(1.0, 2.0));
  EXPECT_EQ(tangents(FovRule::kAtMost, 2), std::pair(1.0, 0.5));
  EXPECT_EQ(tangents(FovRule::kAtMost, 0.5), std::pair(0.5, 1.0));
}

TEST(PlaceObjects, ScalesThenRotatesThenTranslatesThenAppliesTheParent) {
  const auto mesh = std::make_shared<const Mesh>();
  const SceneObject child{
      .name = "child", .mesh = mesh, .scale = {2, 1, 1}, .rotate = {0, 0, 90}, .translate = {1}};
  const Scene scene{
      .objects = {{.scale = {10, 10, 10}, .children = {child}}, {.name = "last", .mesh = mesh}}};
  const std::vector<PlacedObject> placed = PlaceObjects(scene);
  ASSERT_EQ(placed.size(), 2U);
  EXPECT_EQ(placed[0].object->name, "child");
  EXPECT_EQ(TransformPoint(placed[0].world, {1, 0, 0}), (Vec3d{10, 20, 0}));
  EXPECT_EQ(placed[1].object->name, "last");
  EXPECT_EQ(placed[1].world, Matrix{});
}

}  // namespace
}  // namespace gnomon
