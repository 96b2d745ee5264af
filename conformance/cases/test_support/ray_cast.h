// Shadows by Embree, for tests: no volume, no stencil and no projection matrix.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/frame/captures.h"
#include "reference/frame/image.h"
#include "reference/frame/surface.h"
#include "reference/scene/scene.h"

namespace gnomon {

enum class Sight : std::uint8_t {
  kBackground,
  kLit,
  kShadowed,
  kUndefined,  // The stencil may hold anything.
};

// For each light, what the ray through this place in each pixel sees of the opaque objects, by the
// scene's technique. The scene is one from SceneAt.
std::vector<Image<Sight>> CastRays(const Scene& scene,
                                   const SamplePosition& through = kPixelCenter);

// The same for the transparent surface at each pixel's 24-bit depth. It is kBackground where that
// depth has no such surface, or several.
std::vector<Image<Sight>> CastRaysAtLayer(const Scene& scene, const Image<StoredDepth>& depths,
                                          const SamplePosition& through);

}  // namespace gnomon
