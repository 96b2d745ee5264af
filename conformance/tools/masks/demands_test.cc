#include "conformance/tools/masks/demands.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>

#include "reference/base/scratch_folder.h"
#include "reference/scene/animation.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

// The eye looks down from y = 8 on a floor that is 12 wide. A point (x, y, 0) lies in column
// 32 + 32 x / (8 - y), so a unit of the floor is 4 pixels.
class Floor {
 public:
  Floor(const std::string& light, const std::string& object, double near_distance = 0.5) {
    const ScratchFolder scratch;
    const std::string text = fmt::format(
        R"({{"size": [64, 64], "lights": [{}],
            "camera": {{"position": [0, 8, 0], "up": [0, 0, -1], "fov_y": 90, "near": {}}},
            "objects": [{{"shape": "sheet", "detail": 1, "scale": 12, "casts_shadow": false}}, {}]}})",
        light, near_distance, object);
    demands_ = DemandsOf(SceneAt(ReadScene(scratch.Write("scene.json", text)), 0), EngineProfile(8))
                   .masks[0];
  }

  Demand Column(int x) const { return demands_.at(x, 33); }

 private:
  Image<Demand> demands_;
};

constexpr const char* kSun = R"({"type": "directional", "direction": [1, -1, 0]})";

std::string Box(const std::string& more = "") {
  return R"({"shape": "box", "detail": 1, "scale": 2, "translate": [0, 2, 0])" + more + "}";
}

TEST(Demands, FollowTheShadowAndLeaveTheBackgroundFree) {
  // The box's top covers columns 26 to 37, and its shadow runs from x = 0 to 4.
  const Floor floor(kSun, Box());
  for (int x = 0; x < 64; ++x) {
    const Demand on_floor = x >= 38 && x < 48 ? Demand::kShadow : Demand::kLit;
    EXPECT_EQ(floor.Column(x), x < 8 || x >= 56 ? Demand::kFree : on_floor) << x;
  }
}

TEST(Demands, AFaceThatIsTurnedFromTheLightOrEdgeOnToItIsFree) {
  const Floor below(R"({"type": "point", "position": [5, 2, 0]})", Box());
  EXPECT_EQ(below.Column(30), Demand::kFree);
  EXPECT_EQ(below.Column(44), Demand::kLit);
  EXPECT_EQ(Floor(R"({"type": "point", "position": [5, 3.0000002, 0]})", Box()).Column(30),
            Demand::kFree);
  EXPECT_EQ(Floor(R"({"type": "point", "position": [5, 3.01, 0]})", Box()).Column(30),
            Demand::kLit);
}

TEST(Demands, TheInsideOfASolidIsFreeUnlessTheLightIsThereToo) {
  // The near plane cuts off the box's top, and shows the inside of its bottom.
  EXPECT_EQ(Floor(kSun, Box(), 6).Column(30), Demand::kFree);
  EXPECT_EQ(Floor(R"({"type": "point", "position": [0, 2, 0]})", Box(), 6).Column(30),
            Demand::kLit);
}

TEST(Demands, WhatLiesBeyondALightsRadiusIsFree) {
  // The sphere meets the floor at x = 1 - 3 and 1 + 3.
  const Floor floor(R"({"type": "point", "position": [1, 4, 0], "radius": 5})",
                    R"({"shape": "box", "translate": [0, -5, 0]})");
  for (int x = 8; x < 56; ++x) {
    EXPECT_EQ(floor.Column(x), x >= 24 && x < 48 ? Demand::kLit : Demand::kFree) << x;
  }
}

TEST(Demands, WhatLiesBeyondAVolumesEndOrBehindGlassIsFree) {
  const Floor short_volume(kSun, Box(R"(, "shadow": {"distance": 0.5})"));
  EXPECT_EQ(short_volume.Column(44), Demand::kFree);
  EXPECT_EQ(short_volume.Column(50), Demand::kLit);
  const Floor glass(kSun, Box(R"(, "opacity": 0.5)"));
  EXPECT_EQ(glass.Column(27), Demand::kFree);
  EXPECT_EQ(glass.Column(44), Demand::kShadow);
}

}  // namespace
}  // namespace gnomon
