// The passes that draw the objects themselves.
#pragma once

#include <optional>
#include <span>

#include "reference/frame/frame.h"
#include "reference/lighting/vertex_lighting.h"
#include "reference/scene/scene.h"

namespace gnomon {

// An object as one frame sees it.
struct Receiver {
  const SceneObject* object = nullptr;
  Float4x4 object_to_clip = kIdentity;
  VisibleSurface surface{};
  std::optional<int> index_buffer{};  // In the frame; none if no two corners share a vertex.
};

// Adds the receiver's index buffer to the frame. Throws InputError if its matrix overflows a float.
Receiver AddReceiver(const Scene& scene, const PlacedObject& placed, Frame& frame);

// Clears the target and draws depth, and ambient and emissive colour. No later pass writes depth.
void AddAmbientPass(const Scene& scene, std::span<const Receiver> receivers, Frame& frame);

// Adds the light where the stencil is 0, and spoils the stencil.
void AddLightPass(const SceneLight& light, std::span<const Receiver> receivers, Frame& frame);

// Blends the light's shadow colour over the image where the stencil is not 0.
void AddShadowQuad(const SceneLight& light, Frame& frame);

}  // namespace gnomon
