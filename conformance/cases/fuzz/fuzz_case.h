// Random cases, which need no goldens. docs/triage.md describes them.
#pragma once

#include <cstdint>
#include <memory>

#include "conformance/cases/case.h"
#include "conformance/cases/fuzz/palette.h"
#include "reference/lattice/builder.h"
#include "reference/lattice/random.h"
#include "reference/scene/scene.h"

namespace gnomon {

// A valid frame of commands in random order, which uses only the palette's states and features.
Frame RandomLatticeFrame(const Palette& palette, Random random);

// The steps of such a frame, for one that has more.
class RandomDraws {
 public:
  virtual ~RandomDraws() = default;
  virtual FrameBuilder& Start() = 0;
  virtual void ChangeState(bool first) = 0;
  virtual Clear AnyClear() = 0;
  virtual void AddDraw() = 0;
};
std::unique_ptr<RandomDraws> NewRandomDraws(const Palette& palette, Random& random);

// A valid frame of passes and transfers between surfaces. Nothing in it reads what was discarded.
Frame RandomSurfaceFrame(const SurfacePalette& palette, Random random);

// A few coarse shapes over a floor or in a room, with random lights, camera and shadow settings.
Scene RandomWorldScene(Random random);

// Consecutive frames that share a palette. The last of them is a world scene.
inline constexpr std::uint32_t kFramesPerPalette = 20;

// The case "fuzz.SEED.NUMBER". Its frame is valid, and depends on nothing but these two.
Case FuzzCase(std::uint32_t seed, std::uint32_t number);

// The same for "fuzz.SEED.surfaces.NUMBER".
Case SurfaceFuzzCase(std::uint32_t seed, std::uint32_t number);

// The same for "fuzz.SEED.histories.NUMBER".
Case HistoryFuzzCase(std::uint32_t seed, std::uint32_t number);

}  // namespace gnomon
