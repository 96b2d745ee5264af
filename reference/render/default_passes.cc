#include "reference/render/default_passes.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/render/no_stencil/selection_pass.h"
#include "reference/render/passes/level_passes.h"
#include "reference/render/passes/scene_facets.h"
#include "reference/render/passes/shadow_passes.h"
#include "reference/render/passes/surface_passes.h"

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

namespace {

Pass OnOpaqueLayer(Pass pass) {
  return [pass = std::move(pass)](const PassContext& context) {
    if (!context.transparent) pass(context);
  };
}

// Runs once in each layer, after its lights.
void AddAfterLights(const Pass& pass, PassLists& lists) {
  lists.ambient.emplace_back([pass](const PassContext& context) {
    if (context.scene.lights.empty()) pass(context);
  });
  lists.each_light.emplace_back([pass](const PassContext& context, std::size_t light) {
    if (light + 1 == context.scene.lights.size()) pass(context);
  });
}

bool AnyObject(const Scene& scene, bool (*test)(const ObjectLighting&)) {
  return std::ranges::any_of(PlaceObjects(scene), [&](const PlacedObject& placed) {
    return test(placed.object->lighting);
  });
}

bool Paints(const ObjectLighting& lighting) {
  return lighting.paint != 0 || !lighting.paint_track.keyframes.empty();
}

}  // namespace

void DynamicLights::BeginFrame() {
  lightmaps_.BeginFrame();
  light_polygons_.BeginFrame();
}

void DynamicLights::AddLightmaps(const PassContext& context) {
  context.frame.commands.emplace_back(Marker{"lightmaps"});
  facets_.Update(context.objects);
  lightmaps_.Add(context, facets_);
}

void DynamicLights::AddLightPolygons(const PassContext& context) {
  context.frame.commands.emplace_back(Marker{"light_polygons"});
  facets_.Update(context.objects);
  light_polygons_.Add(context, facets_);
}

void ApplyLighting(const Scene& scene, PassLists& lists) {
  const SceneLighting& lighting = scene.lighting;
  if (lighting.mode != LightingMode::kVertex) {
    const auto add = lighting.mode == LightingMode::kLightmaps ? &DynamicLights::AddLightmaps
                                                               : &DynamicLights::AddLightPolygons;
    lists.each_light.clear();
    lists.ambient.push_back(
        OnOpaqueLayer([add](const PassContext& context) { (context.lights.*add)(context); }));
  } else if (lighting.scissor || lighting.depth_bounds) {
    lists.each_light = {WithinLightBounds(std::move(lists.each_light))};
  }
  const bool has_levels = AnyObject(scene, HasOneLevel);
  if (has_levels) LeaveOutObjectsWithOneLevel(lists);
  if (AnyObject(scene, Paints)) AddAfterLights(OnOpaqueLayer(AddPaintedShadows), lists);
  if (has_levels) AddAfterLights(AddObjectsWithOneLevel, lists);
}

namespace {

void Ambient(const PassContext& context) {
  context.frame.commands.emplace_back(Marker{"ambient"});
  AddAmbientPass(context);
  context.frame.commands.emplace_back(Capture{"depth", {.depth = true}});
}

void Stencil(const PassContext& context, std::size_t light) {
  context.shadows.AddStencilPass(context, light);
}

void Light(const PassContext& context, std::size_t light) {
  context.frame.commands.emplace_back(Marker{"light"});
  AddLightPass(context, light);
}

void UnshadowedLight(const PassContext& context, std::size_t light) {
  context.frame.commands.emplace_back(Marker{"light"});
  context.frame.commands.emplace_back(Clear{.stencil = 0});
  AddLightPass(context, light);
}

void AllLightsUnshadowed(const PassContext& context) {
  for (std::size_t light = 0; light < context.scene.lights.size(); ++light) {
    UnshadowedLight(context, light);
  }
}

void CaptureColor(const PassContext& context) {
  context.frame.commands.emplace_back(Capture{"color", {.color = true}});
}

}  // namespace

PassLists DefaultPasses(const Scene& scene) {
  PassLists lists{.ambient = {Ambient}};
  if (!CastsShadows(scene.shadow)) {
    lists.each_light = {UnshadowedLight};
  } else if (scene.shadow.look == ShadowLook::kModulated) {
    lists.ambient.emplace_back(AllLightsUnshadowed);
    lists.each_light = {Stencil, AddShadowQuad};
  } else {
    lists.each_light = {Stencil, Light};
  }
  ApplyLighting(scene, lists);
  if (CastsShadows(scene.shadow)) lists.after.emplace_back(AddVisibleVolumes);
  lists.after.emplace_back(CaptureColor);
  if (scene.selection) lists.after.emplace_back(AddSelectionPass);
  return lists;
}

}  // namespace gnomon
