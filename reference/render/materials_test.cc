// Expected colours are worked out by hand, for a square that fills the view.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/frame/phong.h"
#include "reference/frame/validate.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/render.h"

namespace gnomon {
namespace {

constexpr int kSize = 32;

// From -1 to 1 in the plane z = 0.
Mesh Square() {
  return {.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
          .uvs = {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
          .triangles = {{0, 1, 2}, {0, 2, 3}}};
}

// The light shines squarely. At each corner, its mirror image and the eye make a cosine of 3^-1/2.
Scene SquareScene(const Material& material, const Mesh& mesh = Square()) {
  Scene scene{.width = kSize, .height = kSize, .background = {}, .ambient = {0.2, 0.2, 0.2}};
  scene.camera.position = {0, 0, 1};
  scene.camera.look_at = {};
  scene.camera.fov = 90;
  scene.lights = {
      {.type = LightType::kDirectional, .direction = {0, 0, -1}, .color = {0.6, 0.6, 0.6}}};
  SceneObject& object = scene.objects.emplace_back();
  object.mesh = std::make_shared<const Mesh>(mesh);
  object.color = {1, 1, 1};
  object.casts_shadow = false;
  object.material = material;
  return scene;
}

TextureMap MapOf(int width, std::vector<Rgba8> texels) {
  const int height = static_cast<int>(texels.size()) / width;
  return {std::make_shared<const Texture>(Texture{width, height, std::move(texels)}),
          Filter::kNearest};
}

Image<Rgba8> ColorsOf(const Scene& scene, const RasterOptions& options = {}) {
  const Frame frame = RenderFrame(scene);
  Validate(frame);
  return Rasterize(frame, options).back().color;
}

// Each pass rounds once.
auto IsAbout(double red, double green, double blue) {
  const auto near = [](double level) {
    return ::testing::ResultOf([](int found) { return 1.0 * found; },
                               ::testing::DoubleNear(level, 1.5));
  };
  return ::testing::ElementsAre(near(red), near(green), near(blue), 255);
}

TEST(Materials, ATextureStandsUprightAndTakesAmbientAndDiffuseLight) {
  Material material{
      .texture = MapOf(2, {{200, 0, 0, 9}, {0, 200, 0, 9}, {0, 0, 200, 9}, {50, 50, 50, 9}})};
  const Image<Rgba8> image = ColorsOf(SquareScene(material));
  EXPECT_THAT(image.at(4, 4), IsAbout(160, 0, 0));
  EXPECT_THAT(image.at(28, 4), IsAbout(0, 160, 0));
  EXPECT_THAT(image.at(4, 28), IsAbout(0, 0, 160));
  material.texture->tiles = {2, 1};
  EXPECT_THAT(ColorsOf(SquareScene(material)).at(12, 4), IsAbout(0, 160, 0));
}

TEST(Materials, ASecondTextureMultipliesOrGlows) {
  Material material{.texture = MapOf(1, {{100, 100, 100, 255}}),
                    .second_texture = MapOf(1, {{51, 102, 0, 255}})};
  EXPECT_THAT(ColorsOf(SquareScene(material)).at(9, 9), IsAbout(16, 32, 0));
  material.second_mode = SecondTextureMode::kGlow;
  EXPECT_THAT(ColorsOf(SquareScene(material)).at(9, 9), IsAbout(131, 182, 80));
}

TEST(Materials, VertexColoursAreInterpolatedOrAveraged) {
  Mesh mesh = Square();
  mesh.colors = {{0, 1, 0}, {1, 1, 0}, {1, 1, 0}, {0, 1, 0}};
  EXPECT_THAT(ColorsOf(SquareScene({}, mesh)).at(7, 3), IsAbout(204 * 7.5 / kSize, 204, 0));
  const Image<Rgba8> flat = ColorsOf(SquareScene({.shading = Shading::kFlat}, mesh));
  EXPECT_THAT(flat.at(7, 3), IsAbout(68, 204, 0));
  EXPECT_THAT(flat.at(30, 20), IsAbout(136, 204, 0));
}

TEST(Materials, AHighlightIsComputedWhereTheShadingSays) {
  const auto red_at_centre = [](Shading shading) {
    Scene scene = SquareScene({.shading = shading, .specular = {1, 0, 0}, .shininess = 2});
    scene.objects[0].color = {};
    return ColorsOf(scene).at(16, 16);
  };
  EXPECT_THAT(red_at_centre(Shading::kGouraud), IsAbout(153.0 / 3, 0, 0));
  EXPECT_THAT(red_at_centre(Shading::kFlat), IsAbout(153 * 9.0 / 11, 0, 0));
  EXPECT_THAT(red_at_centre(Shading::kPhong), IsAbout(153, 0, 0));
}

Material WithEverything() {
  return {.specular = {0, 1, 0},
          .shininess = 2,
          .texture = MapOf(1, {{200, 0, 0, 255}}),
          .second_texture = MapOf(1, {{0, 0, 90, 255}}),
          .second_mode = SecondTextureMode::kGlow};
}

TEST(Materials, AFaceThatIsGivenTwiceShinesAndGlowsOnce) {
  Mesh twice = Square();
  twice.triangles.insert(twice.triangles.end(), {{0, 1, 2}, {0, 2, 3}});
  EXPECT_THAT(ColorsOf(SquareScene(WithEverything(), twice)).at(9, 9), IsAbout(160, 51, 90));
}

TEST(Materials, AShadowOfAnyCountKeepsTheGlowAndLosesTheHighlight) {
  for (const int count : {1, 254, 255}) {
    Scene scene = SquareScene(WithEverything());
    Mesh stack;  // Behind the eye, over the right half.
    for (std::uint32_t i = 0; std::cmp_less(i, count); ++i) {
      const auto z = static_cast<float>(2 + i);
      stack.positions.insert(stack.positions.end(), {{0, -9, z}, {9, 0, z}, {0, 9, z}});
      stack.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    scene.objects.emplace_back().mesh = std::make_shared<const Mesh>(stack);
    const Captures captures = Rasterize(RenderFrame(scene));
    ASSERT_EQ(captures[1].stencil.at(24, 9), count);
    EXPECT_THAT(captures.back().color.at(9, 9), IsAbout(160, 51, 90));
    EXPECT_THAT(captures.back().color.at(24, 9), IsAbout(40, 0, 90));
  }
}

TEST(Materials, OnATransparentLayerOpacityAndATexturesAlphaWeighTheLight) {
  Material material = WithEverything();
  material.texture = MapOf(1, {{200, 0, 0, 102}});
  Scene scene = SquareScene(material);
  scene.objects[0].opacity = 0.5;
  scene.background = {0, 0, 0.5};
  EXPECT_THAT(ColorsOf(scene).at(9, 9), IsAbout(160 * 0.2, 51 * 0.5, 128 * 0.8 + 90 * 0.5));
}

TEST(Materials, MayCallAShaderOfTheUsersTable) {
  ShaderTable table;
  table.Register("normals", {.shade =
                                 [](const ShaderInput& in) {
                                   return std::array{in.varyings[0], in.varyings[1],
                                                     in.varyings[2] / 2, 0.0};
                                 },
                             .varyings = kPhongVaryings,
                             .constants = 1});
  const Scene scene = SquareScene({.shading = Shading::kPhong, .shader = "normals"});
  EXPECT_THAT(ColorsOf(scene, {.shaders = &table}).at(9, 9), IsAbout(51, 51, 178.5));
}

TEST(Materials, ATextureIsStoredOnceAndNeedsUvs) {
  Scene scene = SquareScene(WithEverything());
  scene.lights.push_back(scene.lights[0]);
  EXPECT_EQ(RenderFrame(scene).textures.size(), 2);
  Mesh bare = Square();
  bare.uvs.clear();
  EXPECT_THROW(RenderFrame(SquareScene(WithEverything(), bare)), InputError);
}

}  // namespace
}  // namespace gnomon
