// A D3DCOLOR, like a pixel of A8R8G8B8, has alpha in its high byte and blue in its low one.
#pragma once

#include <cmath>
#include <cstdint>

#include "reference/frame/state.h"

namespace gnomon::d3d9 {

inline std::uint8_t LevelOf(float value) {
  return static_cast<std::uint8_t>(std::lround(value * 255));
}

inline std::uint32_t PackedColor(const Float4& color) {
  std::uint32_t packed = 0;
  for (const int channel : {3, 0, 1, 2}) packed = packed << 8 | LevelOf(color[channel]);
  return packed;
}

// Converts a pixel in memory, either way.
constexpr Rgba8 WithRedAndBlueSwapped(const Rgba8& pixel) {
  return {pixel[2], pixel[1], pixel[0], pixel[3]};
}

}  // namespace gnomon::d3d9
