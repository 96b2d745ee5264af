#include "reference/render/surface_routing.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/frame/validate.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/render.h"
#include "reference/render/selection.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

// It has a pane, a highlight over a texture, an earlier moment and a selection.
Scene BusyScene() {
  return ParseScene(R"({"size": [40, 30], "after": [1], "selection": true,
    "camera": {"position": [1.3, 3.4, 5.7], "look_at": [0, 0.6, 0], "near": 1, "far": 30},
    "lights": [{"type": "point", "position": [-2.3, 5.1, 1.4], "color": [0.5, 0.5, 0.5]},
               {"type": "directional", "direction": [-0.5, -1, 0.4], "color": [0.3, 0.3, 0.3]}],
    "objects": [{"shape": "sheet", "detail": 1, "scale": 9, "casts_shadow": false,
                 "material": {"specular": [0.5, 0.5, 0.5], "texture": {"checker": [[1, 1, 1], [0, 1, 0]]}}},
                {"shape": "box", "detail": 1, "rotate": [10, 20, 30], "translate": [0, 1.6, 0], "spin": [0, 40, 0]},
                {"shape": "sheet", "detail": 1, "scale": 2, "translate": [0.7, 0.5, 0], "opacity": 0.5}]})",
                    {});
}

CapturedPlanes DrawnAs(const std::string& name, const Scene& scene) {
  const Captures captures = Rasterize(RenderFrame(scene));
  return captures.at(std::ranges::find(captures, name, &CapturedPlanes::name) - captures.begin());
}

bool HasMarkerInPass(const Frame& frame) {
  bool in_pass = false;
  return std::ranges::any_of(frame.commands, [&](const Command& command) {
    in_pass |= std::holds_alternative<BeginPass>(command);
    in_pass &= !std::holds_alternative<EndPass>(command);
    return in_pass && std::holds_alternative<Marker>(command);
  });
}

TEST(SurfaceRouting, AWindowACopyAndAFetchLeaveEveryCaptureAsItWas) {
  for (const int samples : {1, 4}) {
    Scene scene = BusyScene();
    scene.target.samples = samples;
    const Captures plain = Rasterize(RenderFrame(scene));
    for (int keys = 1; keys < 8; ++keys) {
      const bool window = scene.target.window = (keys & 1) != 0;
      const bool copy = scene.shadow.copy_depth = (keys & 2) != 0;
      const bool deferred = scene.shadow.deferred = (keys & 4) != 0;
      SCOPED_TRACE(testing::Message() << samples << " samples, keys " << keys);
      if (window && samples == 1 && copy != deferred) {
        EXPECT_THAT([&] { RenderFrame(scene); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(R"("window")")));
        continue;
      }
      const Frame frame = RenderFrame(scene);
      Validate(frame);
      const std::set<Capability> needs = RequiredCapabilities(frame);
      EXPECT_EQ(needs.contains(Capability::kWindow), window);
      EXPECT_EQ(needs.contains(Capability::kCopy) || needs.contains(Capability::kBlit), copy);
      EXPECT_EQ(needs.contains(Capability::kFetchStencil), deferred);
      EXPECT_FALSE(HasMarkerInPass(frame));
      EXPECT_TRUE(Rasterize(frame) == plain);
    }
  }
}

TEST(SurfaceRouting, AModulatedShadowIsTestedInTheCopy) {
  Scene scene = BusyScene();
  scene.objects.pop_back();
  scene.shadow.look = ShadowLook::kModulated;
  const CapturedPlanes plain = DrawnAs("color", scene);
  scene.shadow.copy_depth = true;
  EXPECT_TRUE(DrawnAs("color", scene) == plain);
  scene.shadow.softness = 1;
  EXPECT_THAT([&] { RenderFrame(scene); },
              testing::ThrowsMessage<InputError>(testing::StartsWith("shadow.softness: ")));
}

// A white floor fills the view, and a sun stands straight above it.
Scene ShadowOnWhite() {
  return ParseScene(R"({"size": [32, 32], "ambient": [0, 0, 0],
    "camera": {"position": [0, 5, 0], "up": [0, 0, -1], "near": 1},
    "lights": [{"type": "directional", "direction": [0, -1, 0], "color": [1, 1, 1]}],
    "objects": [{"shape": "sheet", "detail": 1, "scale": 9, "color": [1, 1, 1], "casts_shadow": false},
                {"shape": "box", "detail": 1, "rotate": [0, 25, 0], "translate": [0, 9, 0]}]})",
                    {});
}

TEST(SurfaceRouting, ThePictureIsTheShareOfLitSamples) {
  Scene scene = ShadowOnWhite();
  scene.target.samples = 4;
  std::vector<int> lit(std::size_t{32} * 32);
  for (int sample = 0; sample < 4; ++sample) {
    const Image<std::uint8_t> counts = DrawnAs(NameOfSample("stencil-0", sample, 4), scene).stencil;
    for (std::size_t i = 0; i < lit.size(); ++i) lit[i] += counts.pixels[i] == 0 ? 1 : 0;
  }
  EXPECT_THAT(lit, testing::IsSupersetOf({0, 1, 2, 3, 4}));
  const Image<Rgba8> color = DrawnAs("color", scene).color;
  for (std::size_t i = 0; i < lit.size(); ++i) ASSERT_NEAR(color.pixels[i][0], lit[i] * 63.75, 1);
}

TEST(SurfaceRouting, ASoftShadowIsTheShareOfLitNeighbours) {
  Scene scene = ShadowOnWhite();
  scene.shadow.softness = 1;
  const Image<std::uint8_t> counts = DrawnAs("stencil-0", scene).stencil;
  const Image<Rgba8> color = DrawnAs("color", scene).color;
  ASSERT_NE(counts.at(16, 16), 0);
  for (int y = 1; y < 31; ++y) {
    for (int x = 1; x < 31; ++x) {
      int lit = 0;
      for (int i = 0; i < 9; ++i) lit += counts.at(x + i % 3 - 1, y + i / 3 - 1) == 0 ? 1 : 0;
      ASSERT_NEAR(color.at(x, y)[0], lit * 255.0 / 9, 1) << x << ", " << y;
    }
  }
}

TEST(SurfaceRouting, ObjectsNumbersAreNeverAveraged) {
  Scene scene = BusyScene();
  const Frame plain = SelectionFrame(scene);
  scene.target = {.samples = 8, .window = true};
  EXPECT_TRUE(SelectionFrame(scene) == plain);
  scene.objects[1].translate.y = -9;  // Number 2, the mean of the other two, is out of sight.
  std::set<std::uint32_t> numbers;
  const Image<Rgba8> image = DrawnAs("selection", scene).color;
  for (const Rgba8& pixel : image.pixels) numbers.insert(ObjectNumberOf(pixel));
  EXPECT_THAT(numbers, testing::ElementsAre(0, 1, 3));
}

TEST(SurfaceRouting, ALightmapIsUpdatedOutsideThePasses) {
  Scene scene = ReadScene(GNOMON_SOURCE_DIR "/conformance/scenes/no_stencil/lightmaps.json");
  scene.target = {.samples = 2, .window = true};
  const Frame frame = Renderer().RenderUnshadowed(scene);
  EXPECT_TRUE(std::ranges::any_of(frame.commands, [](const Command& command) {
    return std::holds_alternative<UpdateTexture>(command);
  }));
  EXPECT_NO_THROW(Validate(frame));
}

}  // namespace
}  // namespace gnomon
