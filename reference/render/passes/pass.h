// A frame is three lists of passes. docs/techniques.md describes their order.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "reference/frame/frame.h"
#include "reference/render/passes/receiver.h"
#include "reference/scene/scene.h"

namespace gnomon {

class DynamicLights;
class SceneShadows;

struct PassContext {
  const Scene& scene;                 // At one moment, with all lights in the world.
  std::span<const Receiver> objects;  // All of them, whole, in the order of PlaceObjects.
  std::span<const Receiver> layer;    // What the pass is to draw.
  bool transparent;                   // If so, the depth buffer already holds the layer.
  SceneShadows& shadows;
  DynamicLights& lights;
  Frame& frame;
};

using Pass = std::function<void(const PassContext&)>;
using LightPass = std::function<void(const PassContext&, std::size_t light)>;

// `ambient` and `each_light` run for the opaque layer, and then for each transparent one from back
// to front. `after` runs once, with the opaque layer.
struct PassLists {
  std::vector<Pass> ambient{};
  std::vector<LightPass> each_light{};
  std::vector<Pass> after{};
};

}  // namespace gnomon
