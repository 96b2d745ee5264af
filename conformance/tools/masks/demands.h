// What a shadow mask must show, whichever way an engine draws it. docs/scenes.md has the rules.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/frame/capabilities.h"
#include "reference/frame/frame.h"
#include "reference/frame/image.h"
#include "reference/scene/scene.h"

namespace gnomon {

enum class Demand : std::uint8_t { kFree, kLit, kShadow };

struct Demands {
  Frame survey{};                       // See survey_frame.h.
  std::vector<Image<Demand>> lights{};  // For each.
  // For each light, what would be demanded if only the oracle's answers were permitted.
  std::vector<Image<Demand>> of_oracle{};
};

// No API leaves a device more freedom than OpenGL does.
DeviceProfile EngineProfile(int subpixel_bits);

// The scene is a result of SceneAt that uses volumes. Throws InputError, which names no file.
Demands DemandsOf(const Scene& scene, int subpixel_bits);

}  // namespace gnomon
