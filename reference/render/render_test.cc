#include "reference/render/render.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>

#include "reference/base/input_error.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/validate.h"
#include "reference/mesh/shapes.h"
#include "reference/raster/rasterizer.h"
#include "reference/scene/animation.h"

namespace gnomon {
namespace {

using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using enum SceneShadowMethod;

constexpr auto kMethods = ValuesOf<SceneShadowMethod>();

std::shared_ptr<const Mesh> Share(Mesh mesh) {
  return std::make_shared<const Mesh>(std::move(mesh));
}

SceneObject Sheet(double size, const Vec3d& centre) {
  return {
      .mesh = Share(MakeShape(Shape::kSheet, 1)), .scale = {size, 1, size}, .translate = centre};
}

// A white floor that fills the view, seen from 2 above, under an overhead sun.
Scene Floor() {
  Scene scene{.width = 16,
              .height = 16,
              .ambient = {0.2, 0.2, 0.2},
              .camera = {.position = {0, 2, 0}, .up = {0, 0, -1}, .fov = 90},
              .lights = {{.type = LightType::kDirectional, .color = {0.4, 0.4, 0.4}}},
              .objects = {Sheet(10, {})}};
  scene.objects[0].color = {1, 1, 1};
  scene.objects[0].casts_shadow = false;
  return scene;
}

// The roofs are above the camera, and end at x = `edge`.
Scene UnderRoofs(int count, double edge, SceneShadowMethod method) {
  Scene scene = Floor();
  scene.shadow.method = method;
  for (int i = 0; i < count; ++i) scene.objects.push_back(Sheet(8, {edge - 4, 3 + i / 64.0, 0}));
  return scene;
}

Captures Drawn(const Scene& scene) {
  const Frame frame = RenderFrame(scene);
  Validate(frame);
  return Rasterize(frame, {.threads = 1});
}

Image<std::uint8_t> StencilOf(const Scene& scene) { return Drawn(scene)[1].stencil; }

// Such as "1 pass fail": the stencil's start value, and the method of each volume that is drawn.
std::string StencilPassOf(const Scene& scene) {
  std::string summary;
  for (const Command& command : RenderFrame(scene).commands) {
    if (const auto* clear = std::get_if<Clear>(&command)) summary = std::to_string(*clear->stencil);
    const auto* set = std::get_if<SetState>(&command);
    if (set == nullptr || !set->state.stencil.two_sided) continue;
    summary += set->state.stencil.front.on_pass == StencilOp::kKeep ? " fail" : " pass";
  }
  return summary;
}

TEST(Render, NamesItsSpansAndCaptures) {
  Scene scene = Floor();
  scene.lights.emplace_back();
  std::string names;
  for (const Command& command : RenderFrame(scene).commands) {
    if (const auto* marker = std::get_if<Marker>(&command)) names += "[" + marker->name + "] ";
    if (const auto* capture = std::get_if<Capture>(&command)) names += capture->name + " ";
  }
  EXPECT_EQ(names,
            "[ambient] depth [stencil] stencil-0 [light] [stencil] stencil-1 [light] color ");
}

TEST(Render, DrawsTheBackgroundOfAnEmptyScene) {
  const Scene scene{.width = 4, .height = 4, .background = {1, 0, 0.2}};
  EXPECT_THAT(Drawn(scene).back().color.pixels, Each(Rgba8{255, 0, 51, 255}));
}

// The floor runs from x = -2 to 2 across the image, so x = -1 is between columns 3 and 4.
TEST(Render, AddsTheLightOnlyOutsideTheShadow) {
  const Captures captures = Drawn(UnderRoofs(1, -1, kAuto));
  EXPECT_EQ(captures[1].stencil.at(3, 5), 1);
  EXPECT_EQ(captures[1].stencil.at(4, 5), 0);
  EXPECT_EQ(captures[2].color.at(3, 5), (Rgba8{51, 51, 51, 255}));
  EXPECT_EQ(captures[2].color.at(4, 5), (Rgba8{153, 153, 153, 255}));
}

TEST(Render, LightsCoincidentFacesOnce) {
  Scene scene = Floor();
  scene.objects[0].casts_shadow = true;
  scene.objects.push_back(scene.objects[0]);
  EXPECT_THAT(Drawn(scene).back().color.pixels, Each(Rgba8{153, 153, 153, 255}));
}

TEST(Render, ShadowsTheSideOfASheetThatIsTurnedFromTheLight) {
  Scene scene = Floor();
  scene.objects[0].casts_shadow = true;
  scene.lights[0].direction = {0, 1, 0};
  for (const Vec3d& scale : {Vec3d{10, 1, 10}, Vec3d{-10, 1, 10}, Vec3d{10, -1, 10}}) {
    scene.objects[0].scale = scale;
    for (const SceneShadowMethod method : kMethods) {
      scene.shadow.method = method;
      EXPECT_THAT(StencilOf(scene).pixels, Each(1));
    }
  }
}

TEST(Render, StartsZPassAtTheNumberOfVolumesThatHoldTheCamera) {
  EXPECT_EQ(StencilPassOf(UnderRoofs(3, 1, kZPass)), "3 pass pass pass");
  EXPECT_EQ(StencilPassOf(UnderRoofs(3, -1, kZPass)), "0 pass pass pass");
}

TEST(Render, FallsBackToZFailOnlyForTheVolumeThatCutsTheNearPlane) {
  Scene scene = UnderRoofs(1, 1, kZPass);
  scene.objects.push_back(Sheet(8, {-4, 4, 0}));
  EXPECT_EQ(StencilPassOf(scene), "1 pass fail");
  const Image<std::uint8_t> stencil = StencilOf(scene);
  EXPECT_THAT((std::array{stencil.at(7, 5), stencil.at(8, 5), stencil.at(12, 5)}),
              ElementsAre(2, 1, 0));
}

TEST(Render, ChoosesZPassOnlyForVolumesThatTheCameraIsOutsideOf) {
  Scene scene = UnderRoofs(1, 1, kAuto);
  scene.objects.push_back(Sheet(8, {-5, 4, 0}));
  EXPECT_EQ(StencilPassOf(scene), "0 fail pass");
  scene.shadow.method = kZFail;
  EXPECT_EQ(StencilPassOf(scene), "0 fail fail");
}

TEST(Render, NeedsNoCapabilityForTwoCulledPasses) {
  Scene scene = UnderRoofs(1, 1, kAuto);
  scene.camera.far_distance = 5;
  EXPECT_THAT(RequiredCapabilities(RenderFrame(scene)), ElementsAre(Capability::kTwoSidedStencil));
  scene.shadow.two_sided = false;
  EXPECT_THAT(RequiredCapabilities(RenderFrame(scene)), IsEmpty());
}

TEST(Render, LeavesNeitherColourNorShadowBeyondTheFarDistance) {
  for (const SceneShadowMethod method : kMethods) {
    Scene scene = UnderRoofs(1, 1, method);
    scene.background = {0, 0, 1};
    scene.camera.far_distance = 2.1;
    EXPECT_EQ(StencilOf(scene).at(3, 5), 1);
    scene.camera.far_distance = 1.9;
    const Captures captures = Drawn(scene);
    EXPECT_THAT(captures[1].stencil.pixels, Each(0));
    EXPECT_THAT(captures[2].color.pixels, Each(Rgba8{0, 0, 255, 255}));
  }
}

TEST(Render, KeepsItsPrecisionFarFromTheOrigin) {
  const Scene near = UnderRoofs(1, -1, kAuto);
  Scene far = near;
  const Vec3d offset{1e9, -1e9, 1e9};
  far.camera.position = far.camera.position + offset;
  far.camera.look_at = offset;
  far.objects = {{.translate = offset, .children = near.objects}};
  const Captures expected = Drawn(near);
  const Captures actual = Drawn(far);
  EXPECT_EQ(actual[1], expected[1]);
  EXPECT_EQ(actual[2], expected[2]);
}

TEST(Render, RefusesACountOf256ButNotOf255Or257) {
  for (const SceneShadowMethod method : kMethods) {
    for (const double edge : {-1, 3}) {  // With the camera outside the volumes, and inside.
      SCOPED_TRACE(std::string(NameOf(method)) + " " + std::to_string(edge));
      EXPECT_EQ(StencilOf(UnderRoofs(255, edge, method)).at(0, 0), 255);
      EXPECT_EQ(StencilOf(UnderRoofs(257, edge, method)).at(0, 0), 1);
      Scene scene = UnderRoofs(256, edge, method);
      scene.lights.insert(scene.lights.begin(), {.position = {0, 1, 0}});
      EXPECT_THAT([&] { RenderFrame(scene); },
                  ThrowsMessage<InputError>(HasSubstr("lights[1]: pixel (0, 0) is behind 256 ")));
    }
  }
}

TEST(Render, RefusesNumbersBeyondTheRangeOfFloats) {
  Scene scene = UnderRoofs(1, 1, kAuto);
  const auto render = [&] { RenderFrame(scene); };
  scene.objects[1].scale = {1e60, 1, 1};
  EXPECT_THAT(render, ThrowsMessage<InputError>(HasSubstr("too large")));
  scene.lights = {{.position = {0, 9, 0}}};
  for (const double scale : {1e-60, 0.0}) {
    scene.objects[1].scale = {1, scale, 1};
    EXPECT_THAT(render, ThrowsMessage<InputError>(ContainsRegex("lights.0.*too small")));
  }
}

class CountingServer final : public ShadowServer {
 public:
  explicit CountingServer(int& made) : made_(made) {}

  std::shared_ptr<const ShadowCaster> MakeCaster(const Mesh& mesh) override {
    ++made_;
    return real_->MakeCaster(mesh);
  }
  void BeginScene(const ShadowOptions& options) override { real_->BeginScene(options); }
  void AttachLight(const Vec4d& light) override { real_->AttachLight(light); }
  void AttachCaster(std::shared_ptr<const ShadowCaster> caster,
                    const Placement& placement) override {
    real_->AttachCaster(caster, placement);
  }
  std::vector<ShadowPass> EndScene() override { return real_->EndScene(); }

 private:
  int& made_;
  std::unique_ptr<ShadowServer> real_ = MakeStencilVolumeServer();
};

TEST(Renderer, MakesOneCasterForAMeshAcrossObjectsAndFrames) {
  int made = 0;
  Renderer renderer(std::make_unique<CountingServer>(made));
  Scene scene = UnderRoofs(1, 1, kAuto);
  scene.objects.push_back(scene.objects.back());
  renderer.Render(scene);
  scene.objects.back().rotate = {10, 20, 30};
  scene.lights[0].direction = {1, -2, 0};
  EXPECT_EQ(renderer.Render(scene), RenderFrame(scene));
  EXPECT_EQ(made, 1);
}

// A roof of two triangles with no vertex in common, whose joint lifts the vertices given.
Scene UnderASkinnedRoof(std::initializer_list<std::size_t> lifted) {
  Mesh mesh{.positions = {{-1, 0, -1}, {1, 0, 1}, {1, 0, -1}, {-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}},
            .influences = std::vector<Influences>(6),
            .triangles = {{0, 1, 2}, {3, 4, 5}}};
  for (const std::size_t vertex : lifted) mesh.influences[vertex].weights[0] = 1;
  const Model model{.meshes = {mesh}, .nodes = {{.meshes = {0}}, {}}, .joints = {{.node = 1}}};
  const JointPose pose{.node = 1, .motion = {.translate = {{{0, {}}, {4, {0.9, 1, 0}}}}}};
  Scene scene = Floor();
  scene.objects.push_back({.mesh = Share(Flatten(model)),
                           .translate = {0.03, 3, 0.01},
                           .skin = {std::make_shared<const Model>(model), {pose}}});
  return scene;
}

int CastersMadeForFourPoses(Scene scene) {
  int made = 0;
  Renderer renderer(std::make_unique<CountingServer>(made));
  for (int second = 1; second <= 4; ++second) {
    scene.time = second;
    Scene rigid = SceneAt(scene, scene.time);
    rigid.objects.back().rest_mesh = nullptr;
    EXPECT_TRUE(renderer.Render(scene) == RenderFrame(rigid)) << second;
  }
  return made;
}

TEST(Renderer, FindsASkinsEdgesOnceUnlessAPoseTearsASeam) {
  EXPECT_EQ(CastersMadeForFourPoses(UnderASkinnedRoof({1, 5})), 1);
  EXPECT_EQ(CastersMadeForFourPoses(UnderASkinnedRoof({1})), 5);
}

TEST(RenderFrame, TheModulatedLookBlendsTheShadowColourOnceOverTheLitScene) {
  for (const SceneShadowMethod method : kMethods) {
    Scene scene = UnderRoofs(3, 0, method);
    scene.shadow.look = ShadowLook::kModulated;
    scene.lights[0].shadow_color = {1, 0, 0.6};
    scene.lights[0].shadow_density = 1.0 / 3;
    const Image<Rgba8> color = Drawn(scene).back().color;
    EXPECT_EQ(color.at(12, 5), (Rgba8{153, 153, 153, 255}));
    EXPECT_EQ(color.at(3, 5), (Rgba8{187, 102, 153, 255}));
    scene.lights[0].shadow_density = 0;
    EXPECT_EQ(Drawn(scene).back().color, Drawn(Floor()).back().color);
  }
}

TEST(RenderFrame, AnEmissiveColourShowsInShadowToo) {
  Scene scene = UnderRoofs(1, 0, kAuto);
  scene.objects[0].emissive = {0.4, 0, 1};
  EXPECT_EQ(Drawn(scene).back().color.at(3, 5), (Rgba8{153, 51, 255, 255}));
}

TEST(Renderer, LetsGoOfAMeshThatTheSceneNoLongerHolds) {
  Renderer renderer;
  Scene scene = UnderRoofs(1, 1, kAuto);
  renderer.Render(scene);
  const std::weak_ptr<const Mesh> roof = scene.objects.back().mesh;
  scene.objects.pop_back();
  renderer.Render(scene);
  EXPECT_TRUE(roof.expired());
}

// Triangles among a few vertices, so that edges have any number of triangles, wound any way.
Scene RandomScene(std::mt19937& random) {
  const auto number = [&] { return static_cast<double>(random() % 20001) / 10000 - 1; };
  const auto point = [&](double range) { return range * Vec3d{number(), number(), number()}; };
  const auto vertex = [&] { return static_cast<std::uint32_t>(random() % 7); };
  Scene scene{
      .width = 24,
      .height = 20,
      .camera = {.position = point(1), .fov = 70, .near_distance = 0.2},
      .lights = {{.position = point(2)}, {.type = LightType::kDirectional, .direction = point(1)}}};
  if (random() % 3 != 0) scene.camera.near_distance = 0.02;
  if (random() % 4 == 0) scene.camera.far_distance = 2;
  for (int object = 0; object < 3; ++object) {
    Mesh soup;
    for (int i = 0; i < 7; ++i) soup.positions.push_back(Narrow(point(1)));
    for (int i = 0; i < 8; ++i) soup.triangles.push_back({vertex(), vertex(), vertex()});
    scene.objects.push_back(
        {.mesh = Share(soup), .scale = point(3), .rotate = point(180), .translate = point(1)});
  }
  return scene;
}

TEST(Render, GivesTheSameCapturesByEveryMethodForRandomSoups) {
  std::mt19937 random(1);
  int with_start_value = 0;
  int with_fall_back = 0;
  for (int round = 0; round < 60; ++round) {
    Scene scene = RandomScene(random);
    scene.shadow = {.method = kZFail};
    const Captures expected = Drawn(scene);
    for (const SceneShadow shadow : {SceneShadow{kZFail, false}, SceneShadow{kAuto, true},
                                     SceneShadow{kZPass, false}, SceneShadow{kZPass, true}}) {
      scene.shadow = shadow;
      ASSERT_TRUE(Drawn(scene) == expected) << "round " << round << ", " << NameOf(shadow.method);
    }
    const std::string z_pass = StencilPassOf(scene);
    with_start_value += z_pass.starts_with("0") ? 0 : 1;
    with_fall_back += z_pass.find("fail") == std::string::npos ? 0 : 1;
  }
  EXPECT_GE(with_start_value, 5);
  EXPECT_GE(with_fall_back, 5);
}

}  // namespace
}  // namespace gnomon
