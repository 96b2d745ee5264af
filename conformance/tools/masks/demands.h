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

// Masks are numbered by light, and within a light by sample. The first captures, one for each
// sample, are the depth of the opaque surfaces, and FarDepth where there is none.
struct SurveyOrder {
  explicit SurveyOrder(const Scene& scene) : samples(scene.target.samples) {}

  std::size_t LightOf(std::size_t mask) const { return mask / samples; }
  int SampleOf(std::size_t mask) const { return static_cast<int>(mask % samples); }
  std::size_t CaptureOf(std::size_t mask, Question question) const {
    return (1 + kQuestions * LightOf(mask) + static_cast<std::size_t>(question)) * samples +
           SampleOf(mask);
  }
  bool IsDepth(std::size_t capture) const { return capture < samples; }
  std::size_t MaskOf(std::size_t capture) const {
    return (capture / samples - 1) / kQuestions * samples + capture % samples;
  }

  std::size_t samples;
};

// The scene is a result of SceneAt that uses volumes. Throws InputError, as RenderFrame does.
Frame SurveyFrame(Scene scene);

enum class Demand : std::uint8_t { kFree, kLit, kShadow };

struct Demands {
  Frame survey{};                      // From SurveyFrame.
  std::vector<Image<Demand>> masks{};  // For each.
  // For each mask, what would be demanded if only the oracle's answers were permitted.
  std::vector<Image<Demand>> of_oracle{};
};

// No API leaves a device more freedom than OpenGL does.
DeviceProfile EngineProfile(int subpixel_bits);

// The scene is a result of SceneAt that uses volumes, and the profile has the positions of its
// samples. Throws InputError, which names no file.
Demands DemandsOf(const Scene& scene, const DeviceProfile& engine);

}  // namespace gnomon
