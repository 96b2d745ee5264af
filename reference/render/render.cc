#include "reference/render/render.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/raster/wrapped_count.h"
#include "reference/render/passes.h"
#include "reference/scene/animation.h"

namespace gnomon {
namespace {

constexpr std::string_view kStencilCapturePrefix = "stencil-";

ShadowMethod MethodOf(SceneShadowMethod method) {
  if (method == SceneShadowMethod::kAuto) return ShadowMethod::kAuto;
  return method == SceneShadowMethod::kZPass ? ShadowMethod::kZPass : ShadowMethod::kZFail;
}

void RefuseWrappedCount(const Frame& frame) {
  const std::optional<WrappedCount> wrapped = FindWrappedCount(frame);
  if (!wrapped) return;
  throw InputError(fmt::format(
      "lights[{}]: pixel ({}, {}) is behind {} surfaces, which 8 bits of stencil would count as 0",
      wrapped->capture.substr(kStencilCapturePrefix.size()), wrapped->x, wrapped->y,
      wrapped->count));
}

const std::shared_ptr<const Mesh>& MeshAtRest(const SceneObject& object) {
  return object.rest_mesh ? object.rest_mesh : object.mesh;
}

void AddUnshadowedLights(const Scene& scene, std::span<const Receiver> receivers, Frame& frame) {
  for (const SceneLight& light : scene.lights) {
    frame.commands.emplace_back(Marker{"light"});
    frame.commands.emplace_back(Clear{.stencil = 0});
    AddLightPass(light, receivers, frame);
  }
}

}  // namespace

Frame RenderFrame(const Scene& scene) { return Renderer().Render(scene); }

Renderer::Renderer(std::unique_ptr<ShadowServer> shadows) : shadows_(std::move(shadows)) {}

void Renderer::UpdateCasters(const std::vector<PlacedObject>& objects) {
  Casters used;
  for (const PlacedObject& placed : objects) {
    const std::shared_ptr<const Mesh>& mesh = MeshAtRest(*placed.object);
    if (!placed.object->casts_shadow || used.contains(mesh)) continue;
    const auto kept = casters_.find(mesh);
    used[mesh] = kept != casters_.end() ? kept->second : shadows_->MakeCaster(*mesh);
  }
  casters_ = std::move(used);
}

std::shared_ptr<const ShadowCaster> Renderer::CasterOf(const SceneObject& object) {
  const std::shared_ptr<const ShadowCaster>& at_rest = casters_.at(MeshAtRest(object));
  if (!object.rest_mesh) return at_rest;
  std::optional<ShadowCaster> posed = at_rest->Deformed(*object.mesh);
  // A pose that tears a seam has edges that the mesh at rest lacks.
  if (!posed) return shadows_->MakeCaster(*object.mesh);
  return std::make_shared<const ShadowCaster>(*std::move(posed));
}

Frame Renderer::Render(const Scene& scene) { return RenderStill(SceneAt(scene, scene.time)); }

Frame Renderer::RenderStill(const Scene& scene) {
  Frame frame{.target = {.width = scene.width, .height = scene.height}};
  const std::vector<PlacedObject> objects = PlaceObjects(scene);
  UpdateCasters(objects);

  shadows_->BeginScene({MethodOf(scene.shadow.method), scene.shadow.two_sided});
  for (const SceneLight& light : scene.lights) shadows_->AttachLight(HomogeneousPosition(light));
  std::vector<Receiver> receivers;
  for (const PlacedObject& placed : objects) {
    const Receiver& receiver = receivers.emplace_back(AddReceiver(scene, placed, frame));
    if (!placed.object->casts_shadow) continue;
    shadows_->AttachCaster(CasterOf(*placed.object), {placed.world, receiver.object_to_clip});
  }
  std::vector<ShadowPass> passes = shadows_->EndScene();
  const bool may_wrap =
      std::ranges::any_of(passes, [](const ShadowPass& pass) { return pass.count_bound > 255; });

  frame.commands.emplace_back(Marker{"ambient"});
  AddAmbientPass(scene, receivers, frame);
  frame.commands.emplace_back(Capture{"depth", {.depth = true}});
  const bool modulated = scene.shadow.look == ShadowLook::kModulated;
  if (modulated) AddUnshadowedLights(scene, receivers, frame);
  for (std::size_t light = 0; light < passes.size(); ++light) {
    frame.commands.emplace_back(Marker{"stencil"});
    Append(std::move(passes[light].part), frame);
    frame.commands.emplace_back(
        Capture{fmt::format("{}{}", kStencilCapturePrefix, light), {.stencil = true}});
    frame.commands.emplace_back(Marker{modulated ? "modulate" : "light"});
    if (modulated) {
      AddShadowQuad(scene.lights[light], frame);
    } else {
      AddLightPass(scene.lights[light], receivers, frame);
    }
  }
  frame.commands.emplace_back(Capture{"color", {.color = true}});

  if (may_wrap) RefuseWrappedCount(frame);
  return frame;
}

}  // namespace gnomon
