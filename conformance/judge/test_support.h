// Sound devices that snap otherwise than the oracle, for the judge's tests.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "reference/frame/capabilities.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {

inline DeviceProfile ProfileOf(Api api, int subpixel_bits) {
  DeviceProfile profile = OracleProfile();
  profile.api = api;
  profile.subpixel_bits = subpixel_bits;
  return profile;
}

inline RasterOptions Truncating(int bits) {
  return {.snap = [bits](WindowPosition at) {
    const auto cut = [&](double x) { return std::ldexp(std::floor(std::ldexp(x, bits)), -bits); };
    return WindowPosition{cut(at.x), cut(at.y)};
  }};
}

// Moves each coordinate that is off the grid by all of one step that 1/256 pixel can hold, in a
// direction that is random, but the same for the same position.
inline RasterOptions Jittering(int bits) {
  return {.snap = [bits](WindowPosition at) {
    const std::uint64_t hash = (std::bit_cast<std::uint64_t>(at.x) * 0x9e3779b97f4a7c15 +
                                std::rotl(std::bit_cast<std::uint64_t>(at.y), 29)) *
                               0xbf58476d1ce4e5b9;
    const auto move = [&](double x, bool up) {
      if (std::ldexp(x, bits) == std::floor(std::ldexp(x, bits))) return x;
      const double step = std::ldexp(1.0, -bits);
      return (up ? std::floor((x + step) * 256) : std::ceil((x - step) * 256)) / 256;
    };
    return WindowPosition{move(at.x, std::popcount(hash) % 2 == 0), move(at.y, hash >> 63 == 0)};
  }};
}

}  // namespace gnomon
