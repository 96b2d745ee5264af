#include "reference/render/passes/level_passes.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "reference/render/passes/surface_passes.h"

namespace gnomon {
namespace {

template <class AnyPass, class... Light>
void RunWithoutLevels(const AnyPass& pass, PassContext context, Light... light) {
  std::vector<Receiver> others;
  std::ranges::copy_if(context.layer, std::back_inserter(others), [](const Receiver& receiver) {
    return !HasOneLevel(receiver.object->lighting);
  });
  context.layer = others;
  pass(context, light...);
}

Vec3d LevelOf(const Receiver& receiver, const Scene& scene) {
  const ObjectLighting& lighting = receiver.object->lighting;
  if (lighting.level) return *lighting.level * Vec3d{1, 1, 1};
  const Vec3d origin = TransformPoint(receiver.world, {});
  Vec3d level = TotalAmbient(scene);
  for (const SceneLight& light : scene.lights) {
    if (light.type == LightType::kPoint && light.reach.sector != lighting.sector) continue;
    level = level + Attenuation(light.reach, Length(light.position - origin)) * light.color;
  }
  return Min(level, {1, 1, 1});
}

// A level is an ambient light of the object's own. A transparent layer's ambient pass draws at the
// depth that is laid, which suits an opaque object too if it replaces instead of blending.
void DrawAtLevel(const Receiver& receiver, const PassContext& context) {
  const Scene lit{.width = context.scene.width,
                  .height = context.scene.height,
                  .ambient = LevelOf(receiver, context.scene),
                  .camera = context.scene.camera};
  std::vector<Command>& commands = context.frame.commands;
  const std::size_t first = commands.size();
  AddAmbientPass(
      {lit, context.objects, {&receiver, 1}, true, context.shadows, context.lights, context.frame});
  if (context.transparent) return;
  for (Command& command : std::span(commands).subspan(first)) {
    auto* set = std::get_if<SetState>(&command);
    if (set != nullptr && set->state.blend == Blend::kAlpha) set->state.blend = Blend::kOff;
  }
}

}  // namespace

void LeaveOutObjectsWithOneLevel(PassLists& lists) {
  for (Pass& pass : lists.ambient) {
    pass = [whole = std::move(pass)](const PassContext& context) {
      if (context.transparent) {
        RunWithoutLevels(whole, context);
      } else {
        whole(context);
      }
    };
  }
  for (LightPass& pass : lists.each_light) {
    pass = [whole = std::move(pass)](const PassContext& context, std::size_t light) {
      RunWithoutLevels(whole, context, light);
    };
  }
}

void AddObjectsWithOneLevel(const PassContext& context) {
  context.frame.commands.emplace_back(Marker{"levels"});
  for (const Receiver& receiver : context.layer) {
    if (HasOneLevel(receiver.object->lighting)) DrawAtLevel(receiver, context);
  }
}

}  // namespace gnomon
