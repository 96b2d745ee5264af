// The lists of passes, transparent layers and selection.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <string>

#include "reference/base/input_error.h"
#include "reference/frame/validate.h"
#include "reference/mesh/shapes.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/default_passes.h"
#include "reference/render/render.h"
#include "reference/render/selection.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::ThrowsMessage;

SceneObject Pane(double size, const Vec3d& centre, const Vec3d& color, double opacity) {
  return {.mesh = std::make_shared<const Mesh>(MakeShape(Shape::kSheet, 1)),
          .scale = {size, 1, size},
          .translate = centre,
          .color = color,
          .casts_shadow = false,
          .opacity = opacity};
}

// A black floor from above, in ambient light alone.
Scene PassFloor() {
  return {.width = 16,
          .height = 16,
          .ambient = {1, 1, 1},
          .camera = {.position = {0, 4, 0}, .up = {0, 0, -1}, .fov = 90},
          .objects = {Pane(20, {}, {}, 1)}};
}

Image<Rgba8> LastImage(const Frame& frame) {
  Validate(frame);
  return Rasterize(frame, {.threads = 1}).back().color;
}

TEST(Passes, RunInTheOrderOfTheirListsForEachLayer) {
  Scene scene = PassFloor();
  scene.lights.resize(2, {.position = {0, 3, 0}});
  scene.objects.push_back(Pane(2, {0, 1, 0}, {}, 0.5));
  std::string log;
  const auto named = [&](const char* name) {
    return [&log, name](const PassContext& context, auto... light) {
      log += (context.transparent ? " +" : " ") + (std::string(name) + ... + std::to_string(light));
    };
  };
  Renderer().Render(scene, {{named("ambient")}, {named("s"), named("l")}, {named("after")}});
  EXPECT_EQ(log, " ambient s0 l0 s1 l1 +ambient +s0 +l0 +s1 +l1 after");
}

TEST(Passes, OfAUserJoinTheDefaultOnes) {
  const Scene scene = PassFloor();
  PassLists passes = DefaultPasses(scene);
  passes.after.insert(passes.after.begin(), [](const PassContext& context) {
    context.frame.commands.emplace_back(
        Clear{.color = Float4{0, 1, 0, 1}, .rect = Rect{0, 0, 1, 1}});
  });
  const Image<Rgba8> image = LastImage(Renderer().Render(scene, passes));
  EXPECT_EQ(image.at(0, 0), (Rgba8{0, 255, 0, 255}));
  EXPECT_EQ(image.at(1, 0), (Rgba8{0, 0, 0, 255}));
}

TEST(Passes, AddEachLightsAmbientTermInItsShadowToo) {
  Scene scene = PassFloor();
  scene.ambient = {0.2, 0, 0};
  scene.objects = {Pane(20, {}, {1, 1, 1}, 1), Pane(90, {0, 5, 0}, {}, 1)};
  scene.objects[1].casts_shadow = true;
  scene.lights = {{.type = LightType::kDirectional, .ambient = {0.2, 0.2, 0}},
                  {.type = LightType::kDirectional, .ambient = {0, 0, 0.8}}};
  EXPECT_EQ(LastImage(RenderFrame(scene)).at(8, 8), (Rgba8{102, 51, 204, 255}));
}

TEST(Transparency, BlendsFromBackToFrontWhateverTheFilesOrder) {
  Scene scene = PassFloor();
  scene.objects.push_back(Pane(4, {0, 2, 0}, {1, 0, 0}, 0.8));
  scene.objects.push_back(Pane(4, {0, 1, 0}, {0, 1, 0}, 0.8));
  scene.objects.push_back(Pane(4, {0, -1, 0}, {0, 0, 1}, 0.8));
  EXPECT_EQ(LastImage(RenderFrame(scene)).at(7, 9), (Rgba8{204, 41, 0, 255}));
}

TEST(Transparency, ChangesItsOrderWhereTwoPanesCross) {
  Scene scene = PassFloor();
  scene.objects.push_back(Pane(3, {0, 2, 0}, {1, 0, 0}, 0.8));
  scene.objects.push_back(Pane(3, {0, 2, 0}, {0, 1, 0}, 0.8));
  scene.objects[1].rotate = {0, 0, 20};
  const Image<Rgba8> image = LastImage(RenderFrame(scene));
  EXPECT_EQ(image.at(8, 6), (Rgba8{204, 41, 0, 255}));
  EXPECT_EQ(image.at(7, 6), (Rgba8{41, 204, 0, 255}));
}

// Where the ray from above through (x, z) of the floor meets the triangle, as a share of the way
// down. `clear` becomes false if it passes close to an edge.
std::optional<double> Meet(const std::vector<Vec3>& corners, double x, double z, bool& clear) {
  const Vec3d eye{0, 4, 0};
  const Vec3d ray = Vec3d{x, 0, z} - eye;
  const Vec3d normal = AreaNormal(corners[0], corners[1], corners[2]);
  int inside = 0;
  for (int i = 0; i < 3; ++i) {
    const Vec3d side = Cross(Widen(corners[i]) - eye, Widen(corners[(i + 1) % 3]) - eye);
    clear &= std::abs(Dot(Normalize(side), ray)) > 0.004;
    inside += Dot(side, ray) > 0 ? 1 : -1;
  }
  if (std::abs(inside) != 3) return std::nullopt;
  return Dot(normal, Widen(corners[0]) - eye) / Dot(normal, ray);
}

// The colour of the scene's one-triangle objects over its black floor, or none if it is in doubt.
std::optional<Vec3d> Composite(const Scene& scene, int x, int y) {
  std::map<double, const SceneObject*, std::greater<>> hits;
  bool clear = true;
  for (const SceneObject& object : std::span(scene.objects).subspan(1)) {
    const auto at = Meet(object.mesh->positions, (x + 0.5) / 4 - 4, (y + 0.5) / 4 - 4, clear);
    if (at) hits[*at] = &object;
  }
  Vec3d color;
  for (const auto& [at, object] : hits) color = 0.5 * (color + object->color);
  return clear ? std::optional(color) : std::nullopt;
}

TEST(Transparency, OfRandomTrianglesEqualsSortingEachRaysHits) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto within = [&](double min, double max) {
    return min + (max - min) * 0x1p-32 * static_cast<double>(random());
  };
  int compared = 0;
  for (int round = 0; round < 12; ++round) {
    Scene scene = PassFloor();
    scene.width = scene.height = 32;
    for (int i = 0; i < 3 + round; ++i) {
      Mesh mesh{.triangles = {{0, 1, 2}}};
      for (int corner = 0; corner < 3; ++corner) {
        mesh.positions.push_back(Narrow(Vec3d{within(-3, 3), within(0.5, 2), within(-3, 3)}));
      }
      scene.objects.push_back({.mesh = std::make_shared<const Mesh>(mesh),
                               .color = {within(0, 1), within(0, 1), within(0, 1)},
                               .opacity = 0.5});
    }
    const Image<Rgba8> image = LastImage(RenderFrame(scene));
    for (int pixel = 0; pixel < 32 * 32; ++pixel) {
      const std::optional<Vec3d> truth = Composite(scene, pixel % 32, pixel / 32);
      if (!truth) continue;
      const Rgba8& drawn = image.pixels[pixel];
      ++compared;
      ASSERT_LT(Length(255 * *truth - Vec3d{1.0 * drawn[0], 1.0 * drawn[1], 1.0 * drawn[2]}), 3)
          << "round " << round << ", pixel " << pixel;
    }
  }
  EXPECT_GT(compared, 11'000);
}

TEST(Transparency, OfThreeBarsThatOverlapInARingHasEachOverTheNext) {
  Scene scene = PassFloor();
  scene.width = scene.height = 32;
  for (int i = 0; i < 3; ++i) {
    SceneObject bar =
        Pane(1, {0, 1, 1}, {i == 0 ? 1.0 : 0, i == 1 ? 1.0 : 0, i == 2 ? 1.0 : 0}, 0.8);
    bar.scale = {5, 1, 0.7};
    bar.rotate = {0, 0, 8};
    scene.objects.push_back({.rotate = {0, 120.0 * i, 0}, .children = {bar}});
  }
  EXPECT_THAT(LastImage(RenderFrame(scene)).pixels,
              ::testing::IsSupersetOf(
                  {Rgba8{204, 41, 0, 255}, Rgba8{0, 204, 41, 255}, Rgba8{41, 0, 204, 255}}));
}

TEST(Transparency, InAnOpaqueSurfacesPlaneIsSeenOnceAndSelected) {
  Scene scene = PassFloor();
  scene.width = scene.height = 64;
  scene.camera.position = {0.7, 4, 1.3};
  scene.ambient = {};
  scene.lights = {{.type = LightType::kDirectional, .color = {1, 1, 1}}};
  scene.objects[0].casts_shadow = true;
  scene.objects.push_back(Pane(60, {}, {1, 0, 0}, 0.8));
  scene.objects[1].rotate = {0, 10, 0};
  for (const double tilt : {-10, 10}) {  // They cross under the floor, and so make two regions.
    scene.objects.push_back(Pane(3, {0, -1, 0}, {0, 1, 0}, 0.5));
    scene.objects.back().rotate = {0, 0, tilt};
  }
  EXPECT_THAT(LastImage(RenderFrame(scene)).pixels, ::testing::Each(Rgba8{204, 0, 0, 255}));
  EXPECT_THAT(LastImage(SelectionFrame(scene)).pixels, ::testing::Each(Rgba8{2, 0, 0, 255}));
}

TEST(Transparency, OutOfViewChangesNothingUnderAFarDistance) {
  Scene scene = PassFloor();
  scene.camera.far_distance = 5;
  scene.lights = {{.position = {1, 3, 0}}};
  scene.objects = {Pane(1, {0, 1, 0}, {1, 1, 1}, 1)};
  scene.objects[0].casts_shadow = true;
  scene.objects[0].shadow.volume = VolumeLook::kTranslucent;
  const Image<Rgba8> before = LastImage(RenderFrame(scene));
  scene.objects.push_back(Pane(1, {0, 9, 0}, {}, 0.5));
  EXPECT_EQ(LastImage(RenderFrame(scene)), before);
}

TEST(Passes, RefuseTooManyVerticesBeforeMakingThem) {
  Scene scene = PassFloor();
  scene.objects[0].mesh = std::make_shared<const Mesh>(MakeShape(Shape::kSheet, 100));
  scene.lights.resize(256);
  scene.earlier_times.resize(64);
  EXPECT_THAT([&] { RenderFrame(scene); }, ThrowsMessage<InputError>(HasSubstr("vertices")));
}

TEST(Transparency, IsRefusedPastItsLimits) {
  Scene scene = PassFloor();
  for (int i = 0; i < 257; ++i) scene.objects.push_back(Pane(2, {0, 1 + i / 256.0, 0}, {}, 0.1));
  EXPECT_THAT([&] { RenderFrame(scene); }, ThrowsMessage<InputError>(HasSubstr("256 layers")));
  scene.objects.resize(2);
  scene.shadow.look = ShadowLook::kModulated;
  EXPECT_THAT([&] { RenderFrame(scene); }, ThrowsMessage<InputError>(HasSubstr("additive")));
  scene.objects[1].mesh = std::make_shared<const Mesh>(MakeShape(Shape::kSheet, 182));
  EXPECT_THAT([&] { RenderFrame(scene); }, ThrowsMessage<InputError>(HasSubstr("65536 triangles")));
}

TEST(Selection, NumbersTheNearestObjectAloneOrAfterTheColour) {
  Scene scene = PassFloor();
  scene.objects[0].scale = {6, 1, 6};
  scene.objects.push_back({});
  scene.objects[1].children.resize(299, Pane(1, {0, -1, 0}, {}, 1));
  scene.objects[1].children.push_back(Pane(2, {0, 1, 0}, {}, 0.5));
  scene.objects[1].children.back().name = "lid";
  const Image<Rgba8> alone = LastImage(SelectionFrame(scene));
  const auto at = [&](int x) { return DescribeObject(scene, ObjectNumberOf(alone.at(x, 8))); };
  EXPECT_THAT((std::vector{at(0), at(3), at(8)}),
              ElementsAre("background", "objects[0]", "objects[1].children[299] \"lid\""));
  EXPECT_EQ(DescribeObject(scene, 302), "");
  scene.selection = true;
  EXPECT_EQ(LastImage(RenderFrame(scene)), alone);
}

TEST(WithoutStencil, ShadowsAreOffAndTheFrameIsLitEverywhere) {
  EXPECT_THAT(WhyShadowsAreOff({}), Optional(HasSubstr("no stencil buffer")));
  EXPECT_EQ(WhyShadowsAreOff(OracleProfile()), std::nullopt);

  Scene scene = PassFloor();
  scene.ambient = {};
  scene.camera.far_distance = 50;
  scene.lights = {{.type = LightType::kDirectional}};
  scene.objects = {Pane(6, {}, {1, 1, 1}, 1), Pane(90, {0, 5, 0}, {}, 1),
                   Pane(2, {0, 1, 0}, {1, 0, 0}, 0.5)};
  const Image<Rgba8> without_caster = LastImage(RenderFrame(scene));
  scene.objects[1].casts_shadow = true;
  EXPECT_NE(LastImage(RenderFrame(scene)), without_caster);
  const Frame frame = Renderer().RenderUnshadowed(scene);
  EXPECT_EQ(LastImage(frame), without_caster);
  for (const Command& command : frame.commands) {
    const auto* set = std::get_if<SetState>(&command);
    const auto* clear = std::get_if<Clear>(&command);
    const auto* capture = std::get_if<Capture>(&command);
    EXPECT_FALSE((set && set->state.stencil.test) || (clear && clear->stencil) ||
                 (capture && capture->planes.stencil));
  }
}

}  // namespace
}  // namespace gnomon
