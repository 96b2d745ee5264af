#include "reference/render/render.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/frame/validate.h"
#include "reference/raster/wrapped_count.h"
#include "reference/render/default_passes.h"
#include "reference/render/no_stencil/transparent_layers.h"
#include "reference/render/passes/shadow_passes.h"
#include "reference/render/surface_routing.h"
#include "reference/scene/animation.h"

namespace gnomon {
namespace {

void RefuseWrappedCount(const Frame& frame) {
  const std::optional<WrappedCount> wrapped = FindWrappedCount(frame);
  if (!wrapped) return;
  const std::string light = wrapped->capture.substr(std::string_view("stencil-").size());
  throw InputError(fmt::format(
      "lights[{}]: pixel ({}, {}) is behind {} surfaces, which 8 bits of stencil would count as 0",
      light.substr(0, light.find('-')), wrapped->x, wrapped->y, wrapped->count));
}

void RefusePast(std::size_t most, std::size_t count, std::string_view what) {
  if (count <= most) return;
  throw InputError(fmt::format(
      "objects: with its lights, layers and moments the frame has more than {} {}", most, what));
}

// Each light draws every object again, with vertices of its own.
void RefuseTooManyVertices(const Scene& scene, std::span<const Receiver> objects) {
  std::size_t vertices = 0;
  for (const Receiver& receiver : objects) vertices += receiver.surface.vertices.size();
  const std::size_t lights = scene.lighting.mode == LightingMode::kVertex ? scene.lights.size() : 1;
  RefusePast(1 << 27, vertices * (lights + 1) * (scene.earlier_times.size() + 1), "vertices");
}

void AddLayer(const PassLists& passes, const PassContext& context) {
  for (const Pass& pass : passes.ambient) pass(context);
  for (std::size_t light = 0; light < context.scene.lights.size(); ++light) {
    for (const LightPass& pass : passes.each_light) pass(context, light);
    RefusePast(kMaxCommands, context.frame.commands.size(), "commands");
  }
}

void AddTransparentLayers(const PassLists& passes, bool use_stencil, PassContext context) {
  std::vector<Command>& commands = context.frame.commands;
  TransparentLayers layers(context.scene, context.objects, use_stencil, context.frame);
  context.transparent = true;
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    const std::size_t first = commands.size();
    const std::vector<Receiver> receivers = layers.Lay(layer);
    context.layer = receivers;
    AddLayer(passes, context);
    for (Command& command : std::span(commands).subspan(first)) {
      auto* capture = std::get_if<Capture>(&command);
      if (capture != nullptr) capture->name += fmt::format("-layer-{}", layer + 1);
    }
  }
  if (layers.size() > 0) layers.RestoreOpaqueDepth();
}

void RemoveStencil(Frame& frame) {
  for (Command& command : frame.commands) {
    if (auto* set = std::get_if<SetState>(&command)) set->state.stencil = {};
    if (auto* clear = std::get_if<Clear>(&command)) clear->stencil.reset();
  }
  std::erase_if(frame.commands, [](const Command& command) {
    const auto* clear = std::get_if<Clear>(&command);
    return clear != nullptr && !clear->color && !clear->depth;
  });
}

}  // namespace

std::optional<std::string> WhyShadowsAreOff(const DeviceProfile& device) {
  if (HasStencil(device)) return std::nullopt;
  return "shadows are off, as the device has no stencil buffer";
}

Frame RenderFrame(const Scene& scene) { return Renderer().Render(scene); }

Renderer::Renderer(std::unique_ptr<ShadowServer> shadows)
    : shadows_(std::make_unique<SceneShadows>(std::move(shadows))),
      lights_(std::make_unique<DynamicLights>()) {}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Frame Renderer::Render(const Scene& scene) { return Render(scene, DefaultPasses(scene)); }

Frame Renderer::Render(const Scene& scene, const PassLists& passes) {
  return Render(scene, passes, /*use_stencil=*/true);
}

Frame Renderer::RenderUnshadowed(Scene scene) {
  TurnOff(scene.shadow);
  return Render(scene, DefaultPasses(scene), /*use_stencil=*/false);
}

Frame Renderer::Render(const Scene& scene, const PassLists& passes, bool use_stencil) {
  CheckSurfaces(scene);
  Frame frame{.target = {.width = scene.width, .height = scene.height}};
  lights_->BeginFrame();
  for (const double time : scene.earlier_times) {
    AddMoment(SceneAt(scene, time), passes, use_stencil, frame);
    std::erase_if(frame.commands,
                  [](const Command& each) { return std::holds_alternative<Capture>(each); });
    frame.commands.emplace_back(EndFrame{});
  }
  AddMoment(SceneAt(scene, scene.time), passes, use_stencil, frame);
  if (!use_stencil) RemoveStencil(frame);
  RouteToSurfaces(scene, frame);
  CheckLimits(frame);
  if (shadows_->MayWrap()) RefuseWrappedCount(frame);
  return frame;
}

void Renderer::AddMoment(const Scene& scene, const PassLists& passes, bool use_stencil,
                         Frame& frame) {
  CheckLighting(scene);
  std::vector<Receiver> objects;
  for (const PlacedObject& placed : PlaceObjects(scene)) {
    objects.push_back(AddReceiver(scene, placed, frame));
  }
  RefuseTooManyVertices(scene, objects);
  shadows_->BeginMoment(scene, objects);

  PassContext context{scene, objects, objects, false, *shadows_, *lights_, frame};
  std::vector<Receiver> opaque;
  const auto is_opaque = [](const Receiver& each) { return IsOpaque(*each.object); };
  if (!std::ranges::all_of(objects, is_opaque)) {
    std::ranges::copy_if(objects, std::back_inserter(opaque), is_opaque);
    context.layer = opaque;
  }
  AddLayer(passes, context);
  if (!passes.ambient.empty() || !passes.each_light.empty()) {
    AddTransparentLayers(passes, use_stencil, context);
  }
  for (const Pass& pass : passes.after) pass(context);
}

}  // namespace gnomon
