// Random cases, which need no goldens. docs/triage.md describes them.
#pragma once

#include <cstdint>

#include "conformance/cases/case.h"
#include "conformance/cases/fuzz/palette.h"
#include "reference/lattice/random.h"
#include "reference/scene/scene.h"

namespace gnomon {

// A valid frame of commands in random order, which uses only the palette's states and features.
Frame RandomLatticeFrame(const Palette& palette, Random random);

// A few coarse shapes over a floor or in a room, with random lights, camera and shadow settings.
Scene RandomWorldScene(Random random);

// The case "fuzz.SEED.NUMBER". Its frame is valid, and depends on nothing but these two.
Case FuzzCase(std::uint32_t seed, std::uint32_t number);

}  // namespace gnomon
