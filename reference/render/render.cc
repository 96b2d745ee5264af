#include "reference/render/render.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/raster/wrapped_count.h"
#include "reference/render/default_passes.h"
#include "reference/render/dynamic_passes.h"
#include "reference/render/shadow_passes.h"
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

void AddLayer(const PassLists& passes, const PassContext& context) {
  for (const Pass& pass : passes.ambient) pass(context);
  for (std::size_t light = 0; light < context.scene.lights.size(); ++light) {
    for (const LightPass& pass : passes.each_light) pass(context, light);
  }
}

}  // namespace

Frame RenderFrame(const Scene& scene) { return Renderer().Render(scene); }

Renderer::Renderer(std::unique_ptr<ShadowServer> shadows)
    : shadows_(std::make_unique<SceneShadows>(std::move(shadows))),
      lights_(std::make_unique<DynamicLights>()) {}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Frame Renderer::Render(const Scene& scene) { return Render(scene, DefaultPasses(scene)); }

Frame Renderer::Render(const Scene& scene, const PassLists& passes) {
  Frame frame{.target = {.width = scene.width, .height = scene.height}};
  lights_->BeginFrame();
  for (const double time : scene.earlier_times) {
    AddMoment(SceneAt(scene, time), passes, frame);
    std::erase_if(frame.commands,
                  [](const Command& each) { return std::holds_alternative<Capture>(each); });
    frame.commands.emplace_back(EndFrame{});
  }
  AddMoment(SceneAt(scene, scene.time), passes, frame);
  if (shadows_->MayWrap()) RefuseWrappedCount(frame);
  return frame;
}

void Renderer::AddMoment(Scene scene, const PassLists& passes, Frame& frame) {
  lights_->BeginMoment(scene);
  std::vector<Receiver> objects;
  for (const PlacedObject& placed : PlaceObjects(scene)) {
    objects.push_back(AddReceiver(scene, placed, frame));
  }
  shadows_->BeginMoment(scene, objects);

  const PassContext context{scene, objects, objects, false, *shadows_, *lights_, frame};
  AddLayer(passes, context);
  for (const Pass& pass : passes.after) pass(context);
}

}  // namespace gnomon
