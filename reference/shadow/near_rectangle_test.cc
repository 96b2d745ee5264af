#include "reference/shadow/near_rectangle.h"

#include <gtest/gtest.h>

namespace gnomon {
namespace {

// The eye is at the origin and looks along -z. The near rectangle has corners (+-1, +-1, -1).
constexpr Float4x4 kProjection{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -0.75, -0.75, 0, 0, -1, 0};

// Under an overhead sun: a roof over x from `left` to `right` and z from `ahead` to 5.
std::optional<int> CountUnderRoof(float left, float right, float ahead, float height = 3) {
  const Mesh roof{.positions = {{left, height, ahead},
                                {left, height, 5},
                                {right, height, 5},
                                {right, height, ahead}},
                  .triangles = {{0, 1, 2}, {0, 3, 2}}};
  return CountAtNearRectangle(BuildVolume(ShadowCaster(roof), {0, 1, 0, 0}), kProjection,
                              Winding::kCounterClockwise);
}

TEST(NearRectangle, CountsOneUnderARoofAndNoneBesideOrAboveIt) {
  EXPECT_EQ(CountUnderRoof(-2, 2, -4), 1);
  EXPECT_EQ(CountUnderRoof(1.01F, 2, -4), 0);
  EXPECT_EQ(CountUnderRoof(-2, 2, -4, -1.01F), 0);
}

TEST(NearRectangle, IsWhatCountsRatherThanTheEye) { EXPECT_EQ(CountUnderRoof(-2, 2, -0.5), 0); }

TEST(NearRectangle, HasNoCountWhereASideOrACapCutsIt) {
  EXPECT_EQ(CountUnderRoof(0.99F, 2, -4), std::nullopt);
  EXPECT_EQ(CountUnderRoof(-2, 2, -4, 0.5), std::nullopt);
}

TEST(NearRectangle, HasNoCountWhereRoundingCouldMakeASideCutIt) {
  EXPECT_EQ(CountUnderRoof(1.000001F, 2, -4), std::nullopt);
  EXPECT_EQ(CountUnderRoof(-2, 2, -1.000001F), std::nullopt);
  EXPECT_EQ(CountUnderRoof(-2, 2, -1.001F), 1);
}

}  // namespace
}  // namespace gnomon
