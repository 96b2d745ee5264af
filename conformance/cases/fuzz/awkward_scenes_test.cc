// Verdicts on scenes at the limits of float32, and on ordinary ones.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "conformance/cases/fuzz/fuzz_case.h"
#include "conformance/run/assessment.h"
#include "conformance/run/device/known_drivers.h"
#include "reference/mesh/shapes.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/render.h"

namespace gnomon {
namespace {

using namespace std::chrono_literals;
using testing::AnyOf;
using testing::HasSubstr;

enum class Awkward : std::uint8_t { kHugeFloor, kTinyNear, kEyeOnFloor, kLightOnCaster };

SceneObject Floor(double size) {
  return {.mesh = std::make_shared<const Mesh>(MakeShape(Shape::kSheet, 1)),
          .scale = {size, size, size},
          .casts_shadow = false};
}

SceneObject Box(const Vec3d& center) {
  return {.mesh = std::make_shared<const Mesh>(MakeShape(Shape::kBox, 1)), .translate = center};
}

Frame AwkwardFrame(int seed) {
  Random random(seed);
  Scene scene = RandomWorldScene(Random(seed));
  scene.camera.far_distance.reset();
  const auto power = [&](int least, int greatest) {
    return std::ldexp(1.0, random.Int(least, greatest));
  };
  switch (static_cast<Awkward>(seed % 4)) {
    case Awkward::kHugeFloor:
      scene.objects[0] = Floor(power(10, 20));
      scene.camera.near_distance = power(-9, -2);
      break;
    case Awkward::kTinyNear: scene.camera.near_distance = power(-22, -10); break;
    case Awkward::kEyeOnFloor:
      scene.objects[0] = Floor(power(4, 12));
      scene.camera.position.y = 0;
      scene.camera.near_distance = power(-14, -3);
      break;
    case Awkward::kLightOnCaster:
      scene.objects.push_back(Box({0, 2, 0}));
      scene.lights[0].type = LightType::kPoint;
      scene.lights[0].position = {random.Real(-0.4F, 0.4F), 1.5, random.Real(-0.4F, 0.4F)};
      break;
  }
  return RenderFrame(scene);
}

Verdict VerdictOn(DriverClient& device, const Frame& frame) {
  const DriverReply reply = device.Run(frame);
  return reply.failure ? Verdict::kCrash
                       : Assess(frame, device.info().profile, reply.captures).verdict;
}

TEST(AwkwardScenes, RandomStencilGetsNeitherPassNorWarn) {
  for (int seed = 0; seed < 400; ++seed) {
    const Frame frame = AwkwardFrame(seed);
    Captures captures = Rasterize(frame);
    // Counts next to zero are the likeliest to be permitted.
    Random random(seed);
    const int most = seed / 4 % 2 == 0 ? 255 : 1;
    for (CapturedPlanes& planes : captures) {
      std::ranges::generate(planes.stencil.pixels, [&] { return random.Int(0, most); });
    }
    DeviceProfile profile = OracleProfile();
    profile.subpixel_bits = seed / 8 % 2 == 0 ? 4 : 8;
    EXPECT_THAT(Assess(frame, profile, captures).verdict,
                AnyOf(Verdict::kFail, Verdict::kUnsupported))
        << "seed " << seed;
  }
}

TEST(AwkwardScenes, LlvmpipeFailsNone) {
  DriverClient device(LaunchFor("osmesa:llvmpipe", GNOMON_BINARY_DIR), 120s);
  std::map<Verdict, int> counts;
  for (int seed = 0; seed < 200; ++seed) {
    const Verdict verdict = VerdictOn(device, AwkwardFrame(seed));
    EXPECT_THAT(verdict, AnyOf(Verdict::kPass, Verdict::kWarn, Verdict::kUnsupported))
        << "seed " << seed;
    ++counts[verdict];
  }
  EXPECT_GT(counts[Verdict::kPass], 0);
  EXPECT_GT(counts[Verdict::kUnsupported], 0) << "the scenes must be awkward";
}

TEST(OrdinaryScenes, LlvmpipePasses99Of100) {
  DriverClient device(LaunchFor("osmesa:llvmpipe", GNOMON_BINARY_DIR), 120s);
  std::vector<int> others;
  for (int seed = 0; seed < 200; ++seed) {
    if (VerdictOn(device, RenderFrame(RandomWorldScene(Random(seed)))) != Verdict::kPass)
      others.push_back(seed);
  }
  EXPECT_THAT(others, testing::SizeIs(testing::Le(2)));
}

class Advice : public testing::Test {
 protected:
  std::string Detail() const {
    const Frame frame = RenderFrame(scene);
    return Assess(frame, profile, Rasterize(frame)).detail;
  }

  DeviceProfile profile = OracleProfile();
  Scene scene{.width = 96,
              .height = 96,
              .camera = {.position = {1, 2, 6}, .look_at = {0, 0.5, 0}, .near_distance = 0.5},
              .lights = {{.type = LightType::kPoint, .position = {2, 6, 1}}},
              .objects = {Floor(20), Box({0, 1.5, 0})}};
};

TEST_F(Advice, IsToSplitAHugeFloor) {
  scene.objects[0] = Floor(1e6);
  EXPECT_THAT(Detail(), HasSubstr("huge triangle"));
  scene.objects[0] = Floor(20);
  EXPECT_EQ(Detail(), "");
}

TEST_F(Advice, BlamesTheGridWhereFinerSnappingWouldDo) {
  scene.objects[0] = Floor(2000);
  EXPECT_EQ(Detail(), "");
  profile.subpixel_bits = 4;
  EXPECT_THAT(Detail(), HasSubstr("sub-pixel grid"));
}

TEST_F(Advice, IsToMoveTheEyeOffAFloorThatFreesAllDepthEvenWithNoShadow) {
  scene.objects = {Floor(1000)};
  scene.camera.position.y = 0;
  scene.camera.near_distance = 1e-4;
  EXPECT_THAT(Detail(), HasSubstr("any depth, since a surface passes through the eye"));
}

TEST_F(Advice, IsToMoveATinyNearPlane) {
  scene.camera.near_distance = 1e-5;
  EXPECT_THAT(Detail(), HasSubstr("near plane is too close"));
}

TEST_F(Advice, IsToMoveALightOffACaster) {
  scene.lights[0].position = {0.1, 1, 0.2};
  EXPECT_THAT(Detail(), HasSubstr("light"));
  EXPECT_THAT(Detail(), HasSubstr("off the surface"));
}

}  // namespace
}  // namespace gnomon
