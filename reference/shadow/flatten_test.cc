#include "reference/shadow/flatten.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "reference/base/input_error.h"
#include "reference/mesh/shapes.h"
#include "reference/shadow/planar_server.h"

namespace gnomon {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;

constexpr ShadowScreen kFloor{
    .plane = {0, 1, 0, 0}, .thickness = 0.001, .box_min = {-8, -1, -8}, .box_max = {8, 1, 8}};
constexpr Vec4d kLamp{0, 4, 0, 1};

std::vector<Vec3> ShadowOf(const Vec3& a, const Vec3& b, const Vec3& c, const Vec4d& light = kLamp,
                           const ShadowScreen& screen = kFloor) {
  const Mesh triangle{.positions = {a, b, c}, .triangles = {{0, 1, 2}}};
  return FlattenCaster(ShadowCaster(triangle), Matrix{}, light, screen);
}

double AreaOf(const std::vector<Vec3>& corners) {
  double area = 0;
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    area += Length(AreaNormal(corners[i], corners[i + 1], corners[i + 2])) / 2;
  }
  return area;
}

TEST(Flatten, DoublesWhatIsHalfwayToALampWhicheverWayThePlaneFaces) {
  ShadowScreen screen = kFloor;
  for (const double up : {1, -1}) {
    screen.plane.y = up;
    EXPECT_THAT(ShadowOf({0, 2, 0}, {1, 2, 0}, {0, 2, 3}, kLamp, screen),
                ElementsAre(Vec3{0, 0, 0}, Vec3{2, 0, 0}, Vec3{0, 0, 6}));
  }
}

TEST(Flatten, ShearsUnderASun) {
  EXPECT_THAT(ShadowOf({0, 1, 0}, {0, 2, 0}, {0, 2, 3}, {-2, 1, 0, 0}),
              ElementsAre(Vec3{2, 0, 0}, Vec3{4, 0, 0}, Vec3{4, 0, 3}));
}

TEST(Flatten, LeavesOutWhatIsBehindTheLightOrNotAboveThePlane) {
  for (const float y : {6.0F, 4.0F, 0.0005F, 0.0F, -2.0F}) {
    EXPECT_THAT(ShadowOf({-1, y, -1}, {1, y, -1}, {0, y, 1}), IsEmpty()) << y;
  }
}

TEST(Flatten, GivesNothingForALightInThePlane) {
  EXPECT_THAT(ShadowOf({1, -1, 0}, {1, 2, 0}, {1, 2, 3}, {0, 0, 0, 1}), IsEmpty());
  EXPECT_THAT(ShadowOf({1, -1, 0}, {1, 2, 0}, {1, 2, 3}, {1, 0, 0, 0}), IsEmpty());
}

// A wall at x = 1, from below the floor to above the lamp, darkens all of the box behind it.
TEST(Flatten, CutsATriangleAtThePlaneAndAtTheLightsHeight) {
  EXPECT_NEAR(AreaOf(ShadowOf({1, -1, -50}, {1, -1, 50}, {1, 90, 0})), 7 * 16, 1e-4);
}

TEST(Planes, OfARoomAreItsSixWallsHoweverItIsTurned) {
  Mesh room = MakeShape(Shape::kRoom, 3);
  const Matrix turn = Translation({5, -3, 2}) * Rotation({20, 50, 35});
  for (Vec3& position : room.positions) position = Narrow(TransformPoint(turn, Widen(position)));
  room.triangles.push_back({0, 0, 1});
  const std::vector<FlatPart> parts = SplitIntoPlanes(room);
  EXPECT_THAT(parts, SizeIs(6));
  EXPECT_THAT(parts, Each(Field(&FlatPart::triangles, SizeIs(18))));
}

TEST(Planes, OfACurvedMeshAreRefused) {
  EXPECT_THAT([] { SplitIntoPlanes(MakeShape(Shape::kSphere)); },
              ThrowsMessage<InputError>(HasSubstr("at most 64 planes")));
}

}  // namespace
}  // namespace gnomon
