// The passes that make and show shadows.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "reference/render/passes/pass.h"
#include "reference/shadow/shadow_server.h"

namespace gnomon {

// A scene's casters in a shadow server. A mesh keeps its caster for as long as each moment uses it.
class SceneShadows {
 public:
  // With a null server, each scene chooses its own.
  explicit SceneShadows(std::unique_ptr<ShadowServer> server);

  void BeginMoment(const Scene& scene, std::span<const Receiver> objects);

  // Leaves the stencil non-zero in the light's shadow, and captures it as "stencil-N". It is called
  // once for each layer, and adds its buffers only the first time.
  void AddStencilPass(const PassContext& context, std::size_t light);

  // Draws each light's translucent volumes.
  void AddOverlays(Frame& frame) const;

  // Whether a count of this moment may exceed 8 bits.
  bool MayWrap() const;

 private:
  using Casters = std::map<std::shared_ptr<const Mesh>, std::shared_ptr<const ShadowCaster>>;

  void ChooseServer(ShadowTechnique technique);
  void AttachReceivers(std::span<const Receiver> objects);
  void UpdateCasters(std::span<const Receiver> objects);
  std::shared_ptr<const ShadowCaster> CasterOf(const SceneObject& object);

  std::unique_ptr<ShadowServer> server_;
  std::optional<ShadowTechnique> technique_;  // Of the server, unless that was given.
  Casters casters_;
  std::vector<ShadowPass> passes_;
};

// Blends the light's shadow colour over the image where the stencil is not 0.
void AddShadowQuad(const PassContext& context, std::size_t index);

// Draws the volumes that the scene asks to see, over the finished image and the opaque depth.
void AddVisibleVolumes(const PassContext& context);

}  // namespace gnomon
