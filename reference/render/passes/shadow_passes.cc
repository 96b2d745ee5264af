#include "reference/render/passes/shadow_passes.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/shadow/planar_server.h"
#include "reference/shadow/stencil_volume_server.h"

namespace gnomon {
namespace {

ShadowMethod MethodOf(SceneShadowMethod method) {
  if (method == SceneShadowMethod::kAuto) return ShadowMethod::kAuto;
  return method == SceneShadowMethod::kZPass ? ShadowMethod::kZPass : ShadowMethod::kZFail;
}

VolumeDisplay DisplayOf(VolumeLook look) {
  if (look == VolumeLook::kHidden) return VolumeDisplay::kHidden;
  return look == VolumeLook::kStencil ? VolumeDisplay::kStencil : VolumeDisplay::kTranslucent;
}

VolumeStyle StyleOf(const ObjectShadow& object, const SceneShadow& scene) {
  return {.distance = object.distance ? object.distance : scene.distance,
          .display = DisplayOf(object.volume),
          .color = WithAlpha(object.volume_color, object.volume_opacity)};
}

const std::shared_ptr<const Mesh>& MeshAtRest(const SceneObject& object) {
  return object.rest_mesh ? object.rest_mesh : object.mesh;
}

}  // namespace

SceneShadows::SceneShadows(std::unique_ptr<ShadowServer> server) : server_(std::move(server)) {}

void SceneShadows::ChooseServer(ShadowTechnique technique) {
  if (server_ && technique_.value_or(technique) == technique) return;
  server_ = technique == ShadowTechnique::kPlanar ? MakePlanarServer() : MakeStencilVolumeServer();
  technique_ = technique;
}

void SceneShadows::AttachReceivers(std::span<const Receiver> objects) {
  bool any = false;
  for (const Receiver& placed : objects) {
    const SceneObject& object = *placed.object;
    if (!object.shadow.receives) continue;
    any = true;
    try {
      server_->AttachReceiver(*object.mesh, {placed.world, placed.object_to_clip});
    } catch (const InputError& error) {
      const std::string which =
          object.name.empty()
              ? "mesh " + std::to_string(&placed - objects.data() + 1) + " in the file's order"
              : '"' + object.name + '"';
      throw InputError("objects: " + which + ": " + error.what());
    }
  }
  if (!any && technique_ == ShadowTechnique::kPlanar) {
    throw InputError(
        R"(shadow.technique: "planar" needs an object with "shadow": {"receives": true})");
  }
}

void SceneShadows::UpdateCasters(std::span<const Receiver> objects) {
  Casters used;
  for (const Receiver& placed : objects) {
    const std::shared_ptr<const Mesh>& mesh = MeshAtRest(*placed.object);
    if (!placed.object->casts_shadow || used.contains(mesh)) continue;
    const auto kept = casters_.find(mesh);
    used[mesh] = kept != casters_.end() ? kept->second : server_->MakeCaster(*mesh);
  }
  casters_ = std::move(used);
}

std::shared_ptr<const ShadowCaster> SceneShadows::CasterOf(const SceneObject& object) {
  const std::shared_ptr<const ShadowCaster>& at_rest = casters_.at(MeshAtRest(object));
  if (!object.rest_mesh) return at_rest;
  std::optional<ShadowCaster> posed = at_rest->Deformed(*object.mesh);
  // A pose that tears a seam has edges that the mesh at rest lacks.
  if (!posed) return server_->MakeCaster(*object.mesh);
  return std::make_shared<const ShadowCaster>(*std::move(posed));
}

void SceneShadows::BeginMoment(const Scene& scene, std::span<const Receiver> objects) {
  passes_.clear();
  if (!CastsShadows(scene.shadow)) return;
  ChooseServer(scene.shadow.technique);
  UpdateCasters(objects);
  server_->BeginScene({.method = MethodOf(scene.shadow.method),
                       .two_sided = scene.shadow.two_sided,
                       .extrude_in_shader = scene.shadow.extrusion == Extrusion::kShader});
  for (const SceneLight& light : scene.lights) server_->AttachLight(HomogeneousPosition(light));
  for (const Receiver& placed : objects) {
    if (!placed.object->casts_shadow) continue;
    server_->AttachCaster(CasterOf(*placed.object), {placed.world, placed.object_to_clip,
                                                     StyleOf(placed.object->shadow, scene.shadow)});
  }
  AttachReceivers(objects);
  passes_ = server_->EndScene();
}

void SceneShadows::AddStencilPass(const PassContext& context, std::size_t light) {
  std::vector<Command>& commands = context.frame.commands;
  FramePart& part = passes_.at(light).part;
  commands.emplace_back(Marker{"stencil"});
  if (part.buffers.empty()) {
    commands.insert(commands.end(), part.commands.begin(), part.commands.end());
  } else {
    const auto first = std::ssize(commands);
    Append(std::move(part), context.frame);
    part = {.commands = {commands.begin() + first, commands.end()}};
  }
  commands.emplace_back(Capture{"stencil-" + std::to_string(light), {.stencil = true}});
}

void SceneShadows::AddOverlays(Frame& frame) const {
  for (const ShadowPass& pass : passes_) {
    if (pass.overlay.commands.empty()) continue;
    frame.commands.emplace_back(Marker{"volumes"});
    Append(pass.overlay, frame);
  }
}

bool SceneShadows::MayWrap() const {
  return std::ranges::any_of(passes_,
                             [](const ShadowPass& each) { return each.count_bound > 255; });
}

void AddShadowQuad(const PassContext& context, std::size_t index) {
  const SceneLight& light = context.scene.lights[index];
  Frame& frame = context.frame;
  frame.commands.emplace_back(Marker{"modulate"});
  if (light.shadow_density == 0) return;
  std::vector<float> corners;
  for (const Vec2& corner : {Vec2{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}}) {
    corners.insert(corners.end(), {corner.x, corner.y, 0.5F, 1});
  }
  AddDraw({.stencil = {.test = true, .front = {.compare = Compare::kNotEqual}},
           .color_mask = kAllButAlpha,
           .blend = Blend::kAlpha,
           .vertex_buffer = AddVertexBuffer(std::move(corners), frame.buffers),
           .color = WithAlpha(light.shadow_color, light.shadow_density)},
          0, 6, frame.commands);
}

void AddVisibleVolumes(const PassContext& context) { context.shadows.AddOverlays(context.frame); }

}  // namespace gnomon
