// What a shadow mask must show, whichever way an engine draws it. docs/scenes.md has the rules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "reference/frame/capabilities.h"
#include "reference/frame/frame.h"
#include "reference/frame/image.h"
#include "reference/scene/scene.h"

namespace gnomon {

// A frame that asks of each pixel all that a shadow mask depends on. The judge of devices runs it
// on sets of values, and so finds where snapping and rounding leave an answer in doubt.

// The captures of one light, in their order. Each is of stencil, and 0 means no.
enum class Question : std::uint8_t {
  kShadowed,     // A caster lies between the visible point and the light.
  kTurnedAway,   // The visible surface does not clearly face the light, or takes no shadows.
  kInsideSolid,  // The visible point is in a closed caster that the light is outside of.
};
inline constexpr std::size_t kQuestions = 3;

// Capture 0 is the depth of the opaque surfaces, and FarDepth where there is none.
constexpr std::size_t CaptureOf(std::size_t light, Question question) {
  return 1 + (kQuestions * light) + static_cast<std::size_t>(question);
}

// The scene is a result of SceneAt that uses volumes. Throws InputError, as RenderFrame does.
Frame SurveyFrame(Scene scene);

enum class Demand : std::uint8_t { kFree, kLit, kShadow };

struct Demands {
  Frame survey{};                       // From SurveyFrame.
  std::vector<Image<Demand>> lights{};  // For each.
  // For each light, what would be demanded if only the oracle's answers were permitted.
  std::vector<Image<Demand>> of_oracle{};
};

// No API leaves a device more freedom than OpenGL does.
DeviceProfile EngineProfile(int subpixel_bits);

// The scene is a result of SceneAt that uses volumes. Throws InputError, which names no file.
Demands DemandsOf(const Scene& scene, int subpixel_bits);

}  // namespace gnomon
