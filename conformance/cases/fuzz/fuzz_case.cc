#include "conformance/cases/fuzz/fuzz_case.h"

#include <array>
#include <memory>
#include <random>
#include <string>

#include "conformance/cases/fuzz/history_frame.h"
#include "conformance/cases/fuzz/palette.h"
#include "reference/mesh/shapes.h"
#include "reference/render/render.h"

namespace gnomon {
namespace {

Vec3d Between(Random& random, const Vec3d& least, const Vec3d& greatest) {
  const auto pick = [&](double from, double to) {
    return from + ((to - from) * random.Real(0, 1));
  };
  return {pick(least.x, greatest.x), pick(least.y, greatest.y), pick(least.z, greatest.z)};
}

Vec3d AnyTint(Random& random) { return Between(random, {0.2, 0.2, 0.2}, {1, 1, 1}); }

std::shared_ptr<const Mesh> Shared(Shape shape, int detail) {
  return std::make_shared<const Mesh>(MakeShape(shape, detail));
}

// A camera among the casters is often in shadow, and its near plane cuts them and their volumes.
Camera AnyCamera(Random& random) {
  const double reach = random.Pick({2.0, 7.0, 7.0});
  Camera camera{.position = Between(random, {-reach, 0.3, 1.2}, {reach, reach, reach}),
                .look_at = Between(random, {-1, 0, -1}, {1, 1.5, 1}),
                .fov = random.Real(25, 100),
                .near_distance = random.Pick({0.05, 0.3, 1.0})};
  if (random.OneIn(6)) camera.far_distance = random.Real(4, 12);
  return camera;
}

SceneLight AnyLight(Random& random) {
  SceneLight light{.type = random.OneIn(3) ? LightType::kDirectional : LightType::kPoint,
                   .position = Between(random, {-4, 0.5, -4}, {4, 6, 4}),
                   .direction = Between(random, {-1, -1, -1}, {1, -0.1, 1}),
                   .color = AnyTint(random)};
  if (light.type == LightType::kPoint && random.OneIn(4)) light.reach.radius = random.Real(3, 9);
  return light;
}

SceneObject AnyCaster(Random& random, ShadowLook look) {
  const Shape shape = random.Pick({Shape::kBox, Shape::kBox, Shape::kCylinder, Shape::kSphere,
                                   Shape::kTorusKnot, Shape::kCross, Shape::kSheet});
  SceneObject caster{.mesh = Shared(shape, shape == Shape::kTorusKnot ? 1 : random.Int(1, 2)),
                     .scale = Between(random, {0.3, 0.3, 0.3}, {2.5, 2.5, 2.5}),
                     .rotate = Between(random, {}, {360, 360, 360}),
                     .translate = Between(random, {-2, 0, -2}, {2, 3, 2}),
                     .color = AnyTint(random)};
  if (random.OneIn(6)) caster.scale.x *= -1;
  if (look == ShadowLook::kAdditive && random.OneIn(8)) caster.opacity = 0.5;
  return caster;
}

SceneObject AnyGround(Random& random) {
  const bool room = random.OneIn(3);
  return {.mesh = Shared(room ? Shape::kRoom : Shape::kSheet, random.Int(1, 3)),
          .scale = {16, 16, 16},
          .translate = {0, room ? 8.0 : 0.0, 0},
          .color = AnyTint(random),
          .casts_shadow = false};
}

}  // namespace

Scene RandomWorldScene(Random random) {
  Scene scene{.width = random.Int(32, 96),
              .height = random.Int(32, 96),
              .camera = AnyCamera(random),
              .objects = {AnyGround(random)},
              .shadow = {.method = random.Any<SceneShadowMethod>(),
                         .two_sided = random.OneIn(3),
                         .look = random.OneIn(4) ? ShadowLook::kModulated : ShadowLook::kAdditive,
                         .extrusion = random.Any<Extrusion>()}};
  if (scene.shadow.extrusion == Extrusion::kCpu && random.OneIn(3)) {
    scene.shadow.distance = random.Real(1, 20);
  }
  for (int i = random.Int(1, 2); i > 0; --i) scene.lights.push_back(AnyLight(random));
  scene.lighting.scissor =
      scene.lights[0].reach.radius && scene.shadow.look == ShadowLook::kAdditive;
  for (int i = random.Int(1, 3); i > 0; --i) {
    scene.objects.push_back(AnyCaster(random, scene.shadow.look));
  }
  return scene;
}

namespace {

enum class Stream : std::uint8_t {
  kPalette,
  kFrame,
  kSurfacePalette,
  kSurfaceFrame,
  kHistoryPalette,
  kHistoryFrame
};

// The standard fixes the output of std::seed_seq.
Random RandomFor(Stream stream, std::uint32_t seed, std::uint32_t number) {
  std::array<std::uint32_t, 2> words{};
  std::seed_seq{static_cast<std::uint32_t>(stream), seed, number}.generate(words.begin(),
                                                                           words.end());
  return Random((std::uint64_t{words[0]} << 32) | words[1]);
}

std::string PurposeOf(const Palette& palette) {
  std::string purpose = "Random state and order";
  const char* separator = ", with ";
  for (const Feature feature : palette.features) {
    purpose.append(separator).append(NameOf(feature));
    separator = ", ";
  }
  return purpose + ".";
}

}  // namespace

Case FuzzCase(std::uint32_t seed, std::uint32_t number) {
  const std::string name = "fuzz." + std::to_string(seed) + "." + std::to_string(number);
  const auto random = [=] { return RandomFor(Stream::kFrame, seed, number); };
  if (number % kFramesPerPalette == kFramesPerPalette - 1) {
    return {name, "A random world scene.", [=] { return RenderFrame(RandomWorldScene(random())); }};
  }
  const auto palette = [=] {
    return RandomPalette(RandomFor(Stream::kPalette, seed, number / kFramesPerPalette));
  };
  return {name, PurposeOf(palette()), [=] { return RandomLatticeFrame(palette(), random()); }};
}

Case SurfaceFuzzCase(std::uint32_t seed, std::uint32_t number) {
  const SurfacePalette palette =
      RandomSurfacePalette(RandomFor(Stream::kSurfacePalette, seed, number / kFramesPerPalette));
  std::string purpose =
      "Random passes and transfers, with samples: " + std::to_string(palette.samples);
  for (const Capability capability : palette.uses) purpose.append(", ").append(NameOf(capability));
  return {
      "fuzz." + std::to_string(seed) + ".surfaces." + std::to_string(number), purpose + ".",
      [=] { return RandomSurfaceFrame(palette, RandomFor(Stream::kSurfaceFrame, seed, number)); }};
}

Case HistoryFuzzCase(std::uint32_t seed, std::uint32_t number) {
  const HistoryPalette palette = RandomHistoryPalette(
      RandomFor(Stream::kHistoryPalette, seed, number / kFramesPerHistoryPalette));
  return {"fuzz." + std::to_string(seed) + ".histories." + std::to_string(number),
          "Random histories of these steps: " + NameOf(palette.steps) + ".", [=] {
            return RandomHistoryFrame(palette, static_cast<int>(number % kFramesPerHistoryPalette),
                                      RandomFor(Stream::kHistoryFrame, seed, number));
          }};
}

}  // namespace gnomon
