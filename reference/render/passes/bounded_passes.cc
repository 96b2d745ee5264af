#include "reference/render/passes/bounded_passes.h"

#include <algorithm>
#include <utility>

#include "reference/render/passes/light_bounds.h"
#include "reference/render/passes/scene_facets.h"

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

}  // namespace gnomon
