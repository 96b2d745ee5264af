// Stencil shadow volumes by z-fail, in fixed-function OpenGL with depth clamp.
#pragma once

#include <cstdint>
#include <vector>

#include "world.h"

namespace engine {

// The stencil's value where no volume counts. It leaves room to go down without wrapping.
inline constexpr int kLit = 128;

struct Technique {
  bool caps_from_lit_faces = false;  // Otherwise from those that are turned away.
  bool near_cap = true;              // Leaving out either cap is a bug.
  bool far_cap = true;
};

void DrawDepth(const World& world);

// After DrawDepth.
void DrawVolumes(const World& world, const Light& light, const Technique& technique);

// Returns the stencil buffer, with its bottom row first.
std::vector<std::uint8_t> ReadMask();

}  // namespace engine
