// Shadows by Embree, for tests: no volume, no stencil and no projection matrix.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/frame/image.h"
#include "reference/scene/scene.h"

namespace gnomon {

enum class Sight : std::uint8_t { kBackground, kLit, kShadowed };

// For each light, what the ray through each pixel's centre sees. The scene is one from SceneAt.
std::vector<Image<Sight>> CastRays(const Scene& scene);

}  // namespace gnomon
