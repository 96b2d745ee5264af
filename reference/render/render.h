// A scene in, a Frame out. docs/shadows.md describes the passes.
#pragma once

#include <map>
#include <memory>

#include "reference/frame/frame.h"
#include "reference/scene/scene.h"
#include "reference/shadow/shadow_server.h"
#include "reference/shadow/stencil_volume_server.h"

namespace gnomon {

// A valid frame of the moment Scene::time, with the captures "depth", "stencil-N" for each light N
// from 0, and "color", and with spans named "ambient", "stencil", "light" and, in the modulated
// look, "modulate". Throws InputError, which names no file, if a count would wrap to zero or a
// number leaves the range of floats.
Frame RenderFrame(const Scene& scene);

// Renders one frame after another. A mesh keeps its caster for as long as each frame uses it.
class Renderer {
 public:
  explicit Renderer(std::unique_ptr<ShadowServer> shadows = MakeStencilVolumeServer());

  // As RenderFrame.
  Frame Render(const Scene& scene);

 private:
  using Casters = std::map<std::shared_ptr<const Mesh>, std::shared_ptr<const ShadowCaster>>;

  void UpdateCasters(const std::vector<PlacedObject>& objects);
  std::shared_ptr<const ShadowCaster> CasterOf(const SceneObject& object);
  Frame RenderStill(const Scene& scene);

  std::unique_ptr<ShadowServer> shadows_;
  Casters casters_;
};

}  // namespace gnomon
