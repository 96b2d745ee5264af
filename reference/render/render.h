// A scene in, a Frame out. docs/techniques.md describes the passes.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "reference/frame/capabilities.h"
#include "reference/frame/frame.h"
#include "reference/render/passes/pass.h"
#include "reference/scene/scene.h"
#include "reference/shadow/shadow_server.h"
#include "reference/shadow/stencil_volume_server.h"

namespace gnomon {

// A valid frame of the moment Scene::time, with the captures "depth", "stencil-N" for each light N
// from 0, and "color", and with spans named "ambient", "stencil", "light" and, in the modulated
// look, "modulate". With several samples, each has its own captures of depth and stencil: see
// NameOfSample. Throws InputError, which names no file, if a count would wrap to zero or a number
// leaves the range of floats.
Frame RenderFrame(const Scene& scene);

// Why the device can have no shadows, or none if it can.
std::optional<std::string> WhyShadowsAreOff(const DeviceProfile& device);

// Renders one frame after another, and keeps casters and lightmaps between them.
class Renderer {
 public:
  // Without a server, each scene chooses its own.
  explicit Renderer(std::unique_ptr<ShadowServer> shadows = nullptr);
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  // As RenderFrame.
  Frame Render(const Scene& scene);
  Frame Render(const Scene& scene, const PassLists& passes);

  // For a device without a stencil buffer: a frame with no shadows, which never touches stencil.
  Frame RenderUnshadowed(Scene scene);

 private:
  Frame Render(const Scene& scene, const PassLists& passes, bool use_stencil);
  void AddMoment(const Scene& scene, const PassLists& passes, bool use_stencil, Frame& frame);

  std::unique_ptr<SceneShadows> shadows_;
  std::unique_ptr<DynamicLights> lights_;
};

}  // namespace gnomon
