#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "reference/base/input_error.h"
#include "reference/frame/validate.h"
#include "reference/mesh/shapes.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/render.h"
#include "reference/shadow/planar_server.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;
using ::testing::ThrowsMessage;

std::shared_ptr<const Mesh> Made(Shape shape, int detail = 1) {
  return std::make_shared<const Mesh>(MakeShape(shape, detail));
}

// Two boxes of one mesh, one above the other, so that their shadows overlap on the floor.
Scene BoxesOverAFloor() {
  const std::shared_ptr<const Mesh> box = Made(Shape::kBox);
  return {.width = 96,
          .height = 64,
          .camera = {.position = {0.3, 3.4, 6.7}, .look_at = {0, 1, 0}},
          .lights = {{.position = {-0.4, 7.1, 0.3}}},
          .objects = {{.mesh = Made(Shape::kSheet), .scale = {8, 1, 8}, .casts_shadow = false},
                      {.mesh = box, .rotate = {10, 20, 30}, .translate = {0, 1.3, 0}},
                      {.mesh = box, .rotate = {40, 10, 5}, .translate = {0.3, 2.7, 0}}}};
}

Scene Planar(Scene scene) {
  scene.shadow.technique = ShadowTechnique::kPlanar;
  scene.objects[0].shadow.receives = true;
  return scene;
}

Captures DrawnShadows(const Scene& scene) {
  const Frame frame = RenderFrame(scene);
  Validate(frame);
  return Rasterize(frame);
}

TEST(PlanarShadows, DarkenOnceWhereTheyOverlap) {
  Scene scene = Planar(BoxesOverAFloor());
  scene.ambient = {1, 1, 1};
  scene.lights[0].color = {};
  scene.shadow.look = ShadowLook::kModulated;
  const Captures captures = DrawnShadows(scene);
  const auto& stencil = captures[1].stencil.pixels;
  EXPECT_THAT(std::set(stencil.begin(), stencil.end()), ElementsAre(0, 1));
  for (std::size_t i = 0; i < stencil.size(); ++i) {
    // Half of the floor's 0.8.
    if (stencil[i] != 0) {
      ASSERT_NEAR(captures[2].color.pixels[i][0], 102, 1);
    }
  }
}

TEST(PlanarShadows, ComeFromTheScenesTechniqueOrFromAGivenServer) {
  const Scene volumes = BoxesOverAFloor();
  Scene planar = Planar(volumes);
  const Frame expected = RenderFrame(planar);
  Renderer renderer;
  EXPECT_TRUE(renderer.Render(volumes) != expected);
  EXPECT_TRUE(renderer.Render(planar) == expected);
  EXPECT_TRUE(renderer.Render(volumes) == RenderFrame(volumes));

  planar.shadow.technique = ShadowTechnique::kVolumes;
  EXPECT_TRUE(Renderer(MakePlanarServer()).Render(planar) == expected);
}

TEST(PlanarShadows, NeedAReceiverWithFewPlanes) {
  Scene scene = Planar(BoxesOverAFloor());
  scene.objects[0].mesh = Made(Shape::kSphere, 16);
  scene.objects[0].name = "ball";
  EXPECT_THAT([&] { RenderFrame(scene); },
              ThrowsMessage<InputError>(HasSubstr(R"("ball": a receiver)")));
  scene.objects[0].shadow.receives = false;
  EXPECT_THAT([&] { RenderFrame(scene); }, ThrowsMessage<InputError>(HasSubstr("needs an object")));
}

TEST(ShaderExtrusion, UsesOneStaticBufferForEveryLightInstanceAndMoment) {
  Scene scene = BoxesOverAFloor();
  scene.lights.push_back({.type = LightType::kDirectional, .direction = {0.3, -1, 0.1}});
  scene.objects[1].motion.spin = {10, 20, 0};
  scene.earlier_times = {-1};
  const Captures on_cpu = DrawnShadows(scene);
  scene.shadow.extrusion = Extrusion::kShader;
  EXPECT_TRUE(DrawnShadows(scene) == on_cpu);

  const Frame frame = RenderFrame(scene);
  std::map<int, int> draws;
  for (const Command& command : frame.commands) {
    const auto* set = std::get_if<SetState>(&command);
    if (set != nullptr && set->state.shader == Shader::kExtrude) ++draws[set->state.vertex_buffer];
  }
  ASSERT_THAT(draws, SizeIs(1));
  const auto [buffer, count] = *draws.begin();
  EXPECT_EQ(count, 2 * 2 * 2);
  EXPECT_EQ(frame.buffers[buffer].usage, BufferUsage::kStatic);
  EXPECT_THAT(std::get<std::vector<float>>(frame.buffers[buffer].data), SizeIs(2 * 8 * 4));
}

TEST(FiniteVolumes, RefuseTheShaderAndADistanceOfZero) {
  Scene scene = BoxesOverAFloor();
  scene.shadow.distance = 0;
  EXPECT_THAT([&] { RenderFrame(scene); },
              ThrowsMessage<InputError>(HasSubstr("must be positive")));
  scene.shadow.distance = 1;
  scene.shadow.extrusion = Extrusion::kShader;
  EXPECT_THAT([&] { RenderFrame(scene); },
              ThrowsMessage<InputError>(HasSubstr("only to infinity")));
}

// From outside a volume, both ways of showing it mark the pixels whose rays enter it.
TEST(VisibleVolumes, TintWhatTheStencilWouldKeepAndChangeNoCount) {
  Scene scene = BoxesOverAFloor();
  scene.objects.pop_back();
  const Captures hidden = DrawnShadows(scene);
  ObjectShadow& shadow = scene.objects[1].shadow;
  shadow = {.volume = VolumeLook::kStencil};
  const Image<std::uint8_t> kept = DrawnShadows(scene)[1].stencil;
  shadow = {.volume = VolumeLook::kTranslucent, .volume_color = {1, 0, 0}, .volume_opacity = 0.5};
  const Captures tinted = DrawnShadows(scene);

  EXPECT_TRUE(tinted[1] == hidden[1]);
  EXPECT_FALSE(kept == hidden[1].stencil);
  for (std::size_t i = 0; i < kept.pixels.size(); ++i) {
    const Rgba8& color = tinted[2].color.pixels[i];
    ASSERT_EQ(color[1] < hidden[2].color.pixels[i][1], kept.pixels[i] != 0) << i;
    ASSERT_EQ(color[3], 255);
  }
}

TEST(NoShadows, LeavesTheImageOfASceneWithoutCasters) {
  Scene scene = BoxesOverAFloor();
  Scene off = scene;
  off.shadow.technique = ShadowTechnique::kNone;
  EXPECT_FALSE(DrawnShadows(off).back() == DrawnShadows(scene).back());
  for (SceneObject& object : scene.objects) object.casts_shadow = false;
  EXPECT_TRUE(DrawnShadows(off).back() == DrawnShadows(scene).back());
}

}  // namespace
}  // namespace gnomon
