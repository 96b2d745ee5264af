#include "reference/render/dynamic_passes.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "reference/render/passes/bounded_passes.h"
#include "reference/render/passes/level_passes.h"

namespace gnomon {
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

}  // namespace gnomon
