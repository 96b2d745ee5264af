
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/validate.h"
#include "reference/mesh/shapes.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/default_passes.h"
#include "reference/render/render.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::ThrowsMessage;

Scene Stored(const std::string& name) {
  Scene scene = ReadScene(GNOMON_SOURCE_DIR "/conformance/scenes/" + name + ".json");
  scene.width = 96;
  scene.height = 72;
  return scene;
}

Scene Parsed(const std::string& text) {
  const ScratchFolder folder;
  folder.Write("scene.json", text);
  return ReadScene(folder.path() / "scene.json");
}

// A white floor from above, under an ambient light of 51 levels. Pixel (x, y) shows the point
// (x - 16, 0, y - 16) / 4, which is a vertex and a texel's centre.
Scene Floor(const std::string& settings, const std::string& lights,
            const std::string& objects = "") {
  return Parsed(R"({"size": [33, 33], )" + settings + R"(
      "camera": {"position": [0, 4.125, 0], "up": [0, 0, -1], "fov": 90},
      "lights": [)" +
                lights + R"(],
      "objects": [{"shape": "sheet", "detail": 40, "scale": 10, "color": [1, 1, 1]})" +
                objects + "]}");
}

constexpr const char* kMapMode = R"("lighting": {"mode": "lightmaps", "texel_size": 0.25},)";
constexpr const char* kPolygonMode = R"("lighting": {"mode": "light-polygons"},)";
constexpr const char* kLamp =
    R"({"type": "point", "position": [0, 1.5, 0], "color": [0.2, 0.2, 0.2],
                              "radius": 3, "intensity": 4})";

Image<Rgba8> ImageOf(const Frame& frame) {
  Validate(frame);
  return Rasterize(frame).back().color;
}

Image<Rgba8> ImageOf(const Scene& scene) { return ImageOf(RenderFrame(scene)); }

int RedAt(const Scene& scene, int x, int y) { return ImageOf(scene).at(x, y)[0]; }

TEST(DynamicLights, ALightFadesToNothingAtItsRadius) {
  for (const char* mode : {"", kMapMode}) {
    const Image<Rgba8> image = ImageOf(Floor(mode, kLamp));
    EXPECT_NEAR(image.at(16, 16)[0], 51 + 204 / 2.0, 1) << mode;
    // At distance 2.5 a sixth is left, and the cosine is 0.6.
    EXPECT_NEAR(image.at(24, 16)[0], 51 + 204 * 0.6 / 6, 1) << mode;
    EXPECT_EQ(image.at(16, 27)[0], 51) << mode;
  }
}

TEST(DynamicLights, RadiusIntensityAndFalloffTakeKeyframes) {
  const std::string light = R"({"type": "point", "position": [0, 1.5, 0], "color": [0.2, 0.2, 0.2],
      "radius": {"keyframes": [[0, 0], [2, 4]]}, "intensity": {"keyframes": [[0, 5], [2, 1]]},
      "falloff": {"keyframes": [[0, 0], [2, 1]]}})";
  EXPECT_EQ(RedAt(Floor("", light), 16, 16), 51);
  EXPECT_NEAR(RedAt(Floor(R"("time": 1,)", light), 16, 16), 51 + 153 / 2.0, 1);
}

// The pixels that pass the scissor and the depth bounds, summed over the draws of all lights.
std::size_t OpenPixels(const Frame& frame) {
  const Image<StoredDepth> depth = Rasterize(frame).front().depth;
  std::size_t count = 0;
  for (const Command& command : frame.commands) {
    const auto* set = std::get_if<SetState>(&command);
    if (set == nullptr || set->state.depth.write) continue;
    const State& state = set->state;
    const Rect rect = state.scissor_test ? state.scissor : frame.target.bounds();
    for (int y = rect.y; y < rect.bottom(); ++y) {
      for (int x = rect.x; x < rect.right(); ++x) {
        const double z = DepthValue(depth.at(x, y), DepthFormat::kD24S8);
        if (z >= state.depth.bounds_min && z <= state.depth.bounds_max) ++count;
      }
    }
  }
  return count;
}

TEST(LightBounds, GiveTheSameImageWithLessFill) {
  const Frame plain = RenderFrame(Stored("radius"));
  const Frame scissored = RenderFrame(Stored("radius_scissor"));
  const Frame bounded = RenderFrame(Stored("radius_depth_bounds"));
  EXPECT_TRUE(ImageOf(scissored) == ImageOf(plain));
  EXPECT_TRUE(ImageOf(bounded) == ImageOf(plain));
  EXPECT_LT(OpenPixels(scissored), OpenPixels(plain) / 2);
  EXPECT_LT(OpenPixels(bounded), OpenPixels(scissored));
  EXPECT_THAT(RequiredCapabilities(plain), Not(Contains(Capability::kScissor)));
  EXPECT_THAT(RequiredCapabilities(scissored), Not(Contains(Capability::kDepthBounds)));
}

// Large triangles straddle the radius, and the lights lie before, beside and behind the camera.
TEST(LightBounds, ChangeNoPixelOfRandomScenes) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const auto upto = [&](double most) {
      return most * static_cast<double>(random() % 1024) / 1024;
    };
    const auto point = [&] { return Vec3d{upto(8) - 4, upto(4) - 1, upto(10) - 4}; };
    Scene scene{.width = 48, .height = 40, .camera = {.position = {0, 2, 5}, .fov = 70}};
    scene.shadow.method = static_cast<SceneShadowMethod>(seed % 3);
    for (int i = 0; i < 3; ++i) {
      scene.lights.push_back({.position = point(), .reach = {1 + upto(4), 8, upto(1)}});
      const Shape shape = i == 0 ? Shape::kSheet : Shape::kBox;
      const double size = i == 0 ? 14 : 1 + upto(2);
      scene.objects.push_back({.mesh = std::make_shared<const Mesh>(MakeShape(shape, 7 - 3 * i)),
                               .scale = {size, size, size},
                               .rotate = 5 * point(),
                               .translate = 0.4 * i * point()});
    }
    if (seed % 4 == 1) scene.objects[2].opacity = 0.5;
    if (seed % 4 == 2) scene.camera.far_distance = 7;
    const Image<Rgba8> expected = ImageOf(scene);
    scene.lighting = {.scissor = true};
    EXPECT_TRUE(ImageOf(scene) == expected) << "seed " << seed;
    scene.lighting = {.depth_bounds = true};
    EXPECT_TRUE(ImageOf(scene) == expected) << "seed " << seed;
  }
}

std::size_t UpdatedTexels(const Frame& frame) {
  std::size_t count = 0;
  for (const Command& command : frame.commands) {
    if (const auto* update = std::get_if<UpdateTexture>(&command)) {
      count += update->texels.pixels.size();
    }
  }
  return count;
}

TEST(Lightmaps, SeveralMomentsEndInTheImageOfTheLastAlone) {
  for (const char* name : {"no_stencil/lightmaps", "no_stencil/lightmaps_evicted"}) {
    Scene scene = Stored(name);
    scene.objects[1].motion.spin = {0, 40, 0};
    scene.objects[1].motion.scale.keyframes = {{0, {1, 1, 1}}, {3, {2, 1, 1}}};
    const Frame several = RenderFrame(scene);
    scene.earlier_times.clear();
    const Frame alone = RenderFrame(scene);
    EXPECT_GT(UpdatedTexels(several), 0) << name;
    EXPECT_EQ(UpdatedTexels(alone), 0) << name;
    EXPECT_TRUE(ImageOf(several) == ImageOf(alone)) << name;
  }
}

TEST(Lightmaps, OnlyAChangedLightsRectangleIsSent) {
  const std::string lights =
      std::string(kLamp) + R"(, {"type": "point", "position": [1, 0.6, 1], "radius": 1,
                                           "intensity": {"keyframes": [[1, 1], [2, 0.5]]}})";
  EXPECT_EQ(UpdatedTexels(RenderFrame(Floor(std::string(kMapMode) + R"("after": [1],)", lights))),
            0);
  // The circle has a radius of 3.2 texels.
  EXPECT_EQ(UpdatedTexels(RenderFrame(Floor(std::string(kMapMode) + R"("after": [2],)", lights))),
            7 * 7);
}

// Renders frames, and shows what the renderer keeps between them.
struct Watched {
  Frame Render(const Scene& scene) {
    PassLists passes = DefaultPasses(scene);
    passes.after.emplace_back([this](const PassContext& context) { lights = &context.lights; });
    return renderer.Render(scene, passes);
  }

  Renderer renderer;
  const DynamicLights* lights = nullptr;
};

TEST(Lightmaps, UnseenPolygonsAndUnchangedFramesCostNothing) {
  Scene scene = Floor(kMapMode, kLamp, R"(, {"shape": "box", "translate": [9, 1, 0]})");
  Watched watched;
  const Frame first = watched.Render(scene);
  const LightmapCounters counters = watched.lights->lightmaps().counters();
  EXPECT_EQ(counters.filled, 41 * 41);
  EXPECT_TRUE(watched.Render(scene) == first);
  EXPECT_EQ(watched.lights->lightmaps().counters(), counters);
  scene.lights.clear();
  scene.objects.pop_back();
  EXPECT_TRUE(watched.Render(scene) == RenderFrame(scene));
}

TEST(Lightmaps, HoldADirectionalLightOnTheSideThatItShinesOn) {
  const std::string sun = R"({"type": "directional", "color": [0.5, 0.5, 0.5], "direction": )";
  EXPECT_EQ(RedAt(Floor(kMapMode, sun + "[3, -4, 0]}"), 5, 9), 51 + 102);
  EXPECT_EQ(RedAt(Floor(kMapMode, sun + "[3, 4, 0]}"), 5, 9), 51);
}

TEST(Lightmaps, MultiplyATextureAsTheAmbientLightDoes) {
  const auto texels = std::make_shared<const Texture>(
      Texture{2, 2, {{255, 0, 0, 9}, {0, 255, 0, 9}, {0, 0, 255, 9}, {255, 255, 0, 9}}});
  const auto image_in = [&](const std::string& mode, const std::string& lights) {
    Scene scene = Floor(mode, lights);
    scene.objects[0].material.texture = {texels, Filter::kNearest, Wrap::kRepeat, {2.7, 1.3}};
    return ImageOf(scene);
  };
  const Image<Rgba8> ambient = image_in("", "");
  EXPECT_TRUE(image_in(kMapMode, "") == ambient);
  const Rgba8 lit = image_in(kMapMode, kLamp).at(16, 16);
  for (int c = 0; c < 3; ++c) EXPECT_EQ(lit[c], 3 * ambient.at(16, 16)[c]);
}

TEST(LightPolygons, AddADiscOnTheLightsSide) {
  Scene scene = Floor(kPolygonMode, kLamp);
  const Frame frame = RenderFrame(scene);
  EXPECT_THAT(RequiredCapabilities(frame), IsEmpty());
  const Image<Rgba8> image = ImageOf(frame);
  for (int y = 0; y < 33; ++y) {
    for (int x = 0; x < 33; ++x) {
      const double share = 1 - std::hypot(x - 16, y - 16) / 4 / std::sqrt(9 - 2.25);
      // The texture has no texel at the very peak.
      EXPECT_NEAR(image.at(x, y)[0], 51 + 102 * std::max(0.0, share), 2.5) << x << ", " << y;
    }
  }
  scene.lights[0].position.y = -1.5;
  EXPECT_EQ(RedAt(scene, 16, 16), 51);
}

// Seen at a slant, where depths change fastest, a black box stands on a floor that is lit all over.
TEST(LightPolygons, CoverTheirPlaneAndNothingThatStandsOnIt) {
  Scene scene =
      Floor(kPolygonMode, R"({"type": "point", "position": [0, 1, 0], "color": [1, 1, 1],
                                          "radius": 20, "falloff": 0})",
            R"(, {"shape": "box", "scale": 3, "rotate": [0, 25, 0], "color": [0, 0, 0]})");
  scene.width = scene.height = 128;
  scene.background = {};
  scene.camera = {.position = {1, 2, 7}};
  const Image<Rgba8> lit = ImageOf(scene);
  const Image<Rgba8> without_stencil = ImageOf(Renderer().RenderUnshadowed(scene));
  scene.lights.clear();
  scene.ambient = {1, 1, 1};
  const Image<Rgba8> expected = ImageOf(scene);
  EXPECT_TRUE(lit == expected);
  for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
    ASSERT_GE(without_stencil.pixels[i][0], expected.pixels[i][0]) << i;
  }
}

TEST(LightPolygons, AreKeptWhileALightOnlyDims) {
  Scene scene = Stored("no_stencil/light_polygons");
  scene.earlier_times = {0, 1, 2};
  Watched watched;
  const Frame several = watched.Render(scene);
  EXPECT_EQ(watched.lights->light_polygons().builds(), 4 + 1 + 1);
  scene.earlier_times.clear();
  EXPECT_TRUE(ImageOf(several) == ImageOf(scene));
}

TEST(DynamicLights, ALightKeepsToItsSector) {
  for (const char* mode : {kMapMode, kPolygonMode}) {
    Scene scene = Floor(mode, kLamp, R"(, {"shape": "sheet", "translate": [1, 0.1, 0],
                                           "color": [1, 1, 1], "lighting": {"sector": "a"}})");
    EXPECT_GT(RedAt(scene, 12, 16), 90) << mode;
    EXPECT_EQ(RedAt(scene, 20, 16), 51) << mode;
    scene.lights[0].reach.sector = "a";
    EXPECT_EQ(RedAt(scene, 12, 16), 51) << mode;
    EXPECT_GT(RedAt(scene, 20, 16), 90) << mode;
  }
}

constexpr std::array kEveryMode{"", R"("shadow": {"look": "modulated"},)",
                                R"("lighting": {"scissor": true},)", kMapMode, kPolygonMode};

TEST(OneLevel, HoldsAllOverAnObjectInEveryMode) {
  for (const char* mode : kEveryMode) {
    // The first lies under the second, in its shadow, and is 1.25 from the light.
    const Image<Rgba8> image = ImageOf(Floor(mode, kLamp, R"(,
        {"shape": "sheet", "scale": 3, "translate": [0, 0.25, 0], "color": [1, 1, 1],
         "lighting": {"sprite": true}},
        {"shape": "sphere", "scale": 0.5, "translate": [0, 1, 0], "color": [1, 0.5, 0],
         "lighting": {"level": 0.8}})"));
    for (const int x : {11, 14, 18, 21}) EXPECT_EQ(image.at(x, 16)[0], 51 + 119) << mode << x;
    EXPECT_EQ(image.at(16, 16), (Rgba8{204, 102, 0, 255})) << mode;
  }
}

TEST(OneLevel, NeedsNoLightAndMayBeTransparent) {
  for (const char* mode : kEveryMode) {
    Scene scene = Floor(mode, "", R"(, {"shape": "sheet", "translate": [0, 1, 0],
        "color": [1, 1, 1], "opacity": 0.5, "lighting": {"level": {"keyframes": [[-1, 0.2], [1, 1]]}}})");
    scene.shadow.look = ShadowLook::kAdditive;  // The other refuses transparency.
    EXPECT_EQ(RedAt(scene, 16, 16), (51 + 153) / 2) << mode;
  }
}

TEST(OneLevel, LeavesTheGlowOfAnOpaqueObjectWhole) {
  Scene scene =
      Floor("", "", R"(, {"shape": "sheet", "translate": [0, 1, 0], "lighting": {"level": 0}})");
  Material& material = scene.objects[1].material;
  material.second_mode = SecondTextureMode::kGlow;
  material.second_texture = {
      std::make_shared<const Image<Rgba8>>(Image<Rgba8>::Filled(1, 1, {200, 0, 0, 64}))};
  EXPECT_EQ(RedAt(scene, 16, 16), 200);
}

TEST(OneLevel, RefusesKeysThatOnlyLightWouldUse) {
  EXPECT_THAT(
      [] {
        Floor("", "",
              R"(, {"shape": "box", "lighting": {"level": 1}, "material": {"shading": "flat"}})");
      },
      ThrowsMessage<InputError>(HasSubstr("objects[1].material.shading: ")));
}

TEST(InvisibleObjects, PaintAShadowInEveryMode) {
  for (const char* mode : kEveryMode) {
    const Image<Rgba8> plain = ImageOf(Floor(mode, kLamp));
    const Image<Rgba8> painted = ImageOf(
        Floor(mode, kLamp, R"(, {"shape": "sheet", "scale": 2.2, "lighting": {"paint": 0.75}})"));
    for (int y = 0; y < 33; ++y) {
      for (int x = 0; x < 33; ++x) {
        const double kept = std::max(std::abs(x - 16), std::abs(y - 16)) <= 4 ? 0.25 : 1;
        EXPECT_NEAR(painted.at(x, y)[0], kept * plain.at(x, y)[0], 0.5) << mode << x << ", " << y;
      }
    }
  }
}

TEST(InvisibleObjects, CastAShadow) {
  const Scene scene = Floor("", kLamp, R"(, {"shape": "box", "scale": [0.4, 0.1, 0.4],
      "translate": [0, 1, 0], "lighting": {"invisible": true}})");
  const Scene without = Floor("", kLamp);
  EXPECT_TRUE(Rasterize(RenderFrame(scene))[0] == Rasterize(RenderFrame(without))[0]);
  EXPECT_EQ(RedAt(scene, 18, 16), 51);
  EXPECT_EQ(RedAt(scene, 20, 16), RedAt(without, 20, 16));
}

TEST(DynamicLights, RefuseWhatWouldBeIgnoredOrCannotBeDrawn) {
  const std::string point = R"({"type": "point", "position": [0, 1, 0])";
  const std::string sun = R"({"type": "directional", "direction": [0, -1, 0])";
  const std::string box = R"(, {"shape": "box", )";
  const std::vector<std::array<std::string, 4>> rows{
      {"", point + R"(, "falloff": 1})", "", "lights[0].falloff: this needs \"radius\""},
      {"", point + R"(, "radius": -1})", "", "lights[0].radius: "},
      {"", point + R"(, "radius": {"keyframes": [[1, 1], [1, 2]]}})", "", "must be later"},
      {"", point + R"(, "sector": "a"})", "", "lights[0].sector: sectors need"},
      {"", sun + R"(, "radius": 1})", "", "lights[0].radius: a directional light"},
      {kMapMode, point + "}", "", R"(lights[0]: with "mode": "lightmaps" a point light needs)"},
      {kMapMode, point + R"(, "radius": 1, "sector": "a"})", "", "no object is in the sector"},
      {kPolygonMode, sun + "}", "", "lights[0].type: "},
      {std::string(kMapMode) + R"("shadow": {"method": "z-fail"},)", "", "",
       "lighting.mode: it casts no"},
      {R"("lighting": {"texel_size": 1},)", "", "", "lighting.texel_size: this needs"},
      {R"("lighting": {"mode": "lightmaps", "scissor": true},)", "", "", "lighting.scissor: "},
      {R"("lighting": {"mode": "lightmaps", "cache_bytes": 99},)", "", "", "the cache holds 99"},
      {R"("lighting": {"mode": "lightmaps", "texel_size": 1e-6},)", "", "", "texels across"},
      {R"("lighting": {"scissor": true}, "shadow": {"look": "modulated"},)", "", "", "no bounds"},
      {R"("lighting": {"depth_bounds": true},)", point + "}", "", "need a light with a"},
      {"", "", box + R"("lighting": {"sprite": true, "level": 1}})", "only one of"},
      {"", "", box + R"("color": [1, 1, 1], "lighting": {"paint": 1}})", "objects[1].color: "},
      {"", "", box + R"("casts_shadow": false, "lighting": {"invisible": true}})", "does nothing"},
      {kMapMode, "", box + R"("lighting": {"invisible": true}})", "use \"paint\""},
      {kMapMode, "", box + R"("emissive": [1, 1, 1]})", "objects[1].emissive: "},
      {kMapMode, "", box + R"("material": {"shading": "flat"}})", "material.shading: with"},
      {kPolygonMode, "", box + R"("opacity": 0.5})", "objects[1].opacity: "},
      {kPolygonMode, "", R"(, {"shape": "sphere", "detail": 40})", "at most 8192 flat"},
  };
  for (const std::array<std::string, 4>& row : rows) {
    EXPECT_THAT([&] { RenderFrame(Floor(row[0], row[1], row[2])); },
                ThrowsMessage<InputError>(HasSubstr(row[3])));
  }
}

}  // namespace
}  // namespace gnomon
