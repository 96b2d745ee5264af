#include "reference/render/lighting_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "reference/base/input_error.h"
#include "reference/render/passes/scene_facets.h"

namespace gnomon {
namespace {

void CheckLight(const Scene& scene, std::size_t index, std::span<const PlacedObject> objects) {
  const SceneLight& light = scene.lights[index];
  const auto fail = [&](std::string_view cause) {
    throw InputError(fmt::format("lights[{}]: {}", index, cause));
  };
  if (light.type == LightType::kDirectional) {
    if (scene.lighting.mode == LightingMode::kLightPolygons) fail("it must be a point light");
    return;
  }
  if (!light.reach.radius) fail("this lighting mode needs a radius");
  const std::string& sector = light.reach.sector;
  const auto shares_it = [&](const PlacedObject& placed) {
    return placed.object->lighting.sector == sector;
  };
  if (!sector.empty() && std::ranges::none_of(objects, shares_it)) {
    fail(fmt::format(R"(no object is in the sector "{}")", sector));
  }
}

void CheckBounds(const Scene& scene) {
  if (scene.shadow.look == ShadowLook::kModulated) {
    throw InputError("lighting: a modulated shadow reaches beyond its light, so it has no bounds");
  }
  const auto has_radius = [](const SceneLight& light) { return light.reach.radius.has_value(); };
  if (!scene.lights.empty() && std::ranges::none_of(scene.lights, has_radius)) {
    throw InputError(R"(lighting: "scissor" and "depth_bounds" need a light with a "radius")");
  }
}

}  // namespace

void CheckLighting(const Scene& scene) {
  const SceneLighting& lighting = scene.lighting;
  if (lighting.scissor || lighting.depth_bounds) CheckBounds(scene);
  if (lighting.mode == LightingMode::kVertex) return;
  if (CastsShadows(scene.shadow)) throw InputError("lighting: this mode needs shadows turned off");
  const std::vector<PlacedObject> objects = PlaceObjects(scene);
  for (std::size_t light = 0; light < scene.lights.size(); ++light) {
    CheckLight(scene, light, objects);
  }
  for (const PlacedObject& placed : objects) {
    if (IsLitByPolygon(*placed.object) && !IsOpaque(*placed.object)) {
      throw InputError("objects: in this lighting mode a transparent object needs one level");
    }
  }
}

}  // namespace gnomon
