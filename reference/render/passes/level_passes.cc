#include "reference/render/passes/level_passes.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "reference/render/passes/light_bounds.h"
#include "reference/render/passes/scene_facets.h"
#include "reference/render/passes/surface_passes.h"

namespace gnomon {
namespace {

void Confine(const PassContext& context, const SceneLight& light, std::ptrdiff_t first_command) {
  const Scene& scene = context.scene;
  LightBounds bounds(SphereOf(light), scene.width, scene.height);
  for (const Receiver& receiver : context.layer) {
    bounds.Include(*receiver.object->mesh, receiver.surface, receiver.object_to_clip);
  }
  std::vector<Command>& commands = context.frame.commands;
  const std::span added(commands.begin() + first_command, commands.end());
  const Rect scissor = bounds.Scissor();
  if (scissor.empty()) {
    const auto dropped = std::ranges::remove_if(added, [](const Command& command) {
      return std::holds_alternative<Draw>(command) || std::holds_alternative<SetState>(command);
    });
    commands.erase(commands.end() - std::ssize(dropped), commands.end());
    return;
  }
  const auto [least, greatest] = bounds.Depths();
  for (Command& command : added) {
    auto* set = std::get_if<SetState>(&command);
    if (set == nullptr) continue;
    State& state = set->state;
    if (scene.lighting.scissor) {
      state.scissor = state.scissor_test ? Intersect(state.scissor, scissor) : scissor;
      state.scissor_test = true;
    }
    if (scene.lighting.depth_bounds) {
      state.depth.bounds_test = true;
      state.depth.bounds_min = least;
      state.depth.bounds_max = greatest;
    }
  }
}

}  // namespace

LightPass WithinLightBounds(std::vector<LightPass> passes) {
  return [passes = std::move(passes)](const PassContext& context, std::size_t index) {
    const std::ptrdiff_t first_command = std::ssize(context.frame.commands);
    for (const LightPass& pass : passes) pass(context, index);
    const SceneLight& light = context.scene.lights[index];
    if (light.reach.radius) Confine(context, light, first_command);
  };
}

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
