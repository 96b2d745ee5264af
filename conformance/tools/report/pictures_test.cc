#include "conformance/tools/report/pictures.h"

#include <gmock/gmock.h>

#include <set>

namespace gnomon {
namespace {

using enum PixelMark;

Finding FindingIn(Plane plane) {
  return {.plane = plane, .marks = {4, 1, {kRight, kFree, kMarginal, kWrong}}};
}

TEST(Pictures, StencilValuesHaveColoursOfTheirOwnFarFromTheNextOnes) {
  std::set<Rgba8> colors;
  for (int value = 0; value < 256; ++value) {
    const Rgba8 color = StencilColor(value);
    const Rgba8 next = StencilColor((value + 1) % 256);
    colors.insert(color);
    EXPECT_GT(
        std::abs(color[0] - next[0]) + std::abs(color[1] - next[1]) + std::abs(color[2] - next[2]),
        100);
  }
  EXPECT_EQ(colors.size(), 256);
}

TEST(Pictures, TheDifferenceTellsAllMarksApart) {
  const CapturedPlanes planes{.stencil = Image<std::uint8_t>::Filled(4, 1, 1)};
  const auto [expected, actual, difference] =
      PicturesOf(FindingIn(Plane::kStencil), planes, planes);
  EXPECT_EQ(std::set(difference.pixels.begin(), difference.pixels.end()).size(), 4);
}

TEST(Pictures, DepthsOneStepApartAreToldApartOnOneScale) {
  const auto [expected, actual, difference] =
      PicturesOf(FindingIn(Plane::kDepth), {.depth = {4, 1, {0, kMaxD24, kMaxD24, kMaxD24}}},
                 {.depth = {4, 1, {0, kMaxD24, kMaxD24, kMaxD24 - 1}}});
  EXPECT_EQ(actual.at(2, 0), expected.at(2, 0));
  EXPECT_GT(actual.at(3, 0)[0], expected.at(3, 0)[0] + 50);
}

TEST(Pictures, ColourShowsWhateverItsAlpha) {
  const CapturedPlanes planes{.color = Image<Rgba8>::Filled(4, 1, {1, 2, 3, 0})};
  EXPECT_EQ(PicturesOf(FindingIn(Plane::kColor), planes, planes)[0].at(0, 0),
            (Rgba8{1, 2, 3, 255}));
}

}  // namespace
}  // namespace gnomon
