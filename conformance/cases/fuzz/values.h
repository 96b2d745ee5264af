// Random values that several parts of the fuzzer take. Braces evaluate from left to right and
// arguments need not, so no call in this folder has two random arguments.
#pragma once

#include <cstdint>

#include "reference/frame/state.h"
#include "reference/lattice/random.h"

namespace gnomon {

inline std::uint8_t AnyByte(Random& random) {
  return static_cast<std::uint8_t>(random.Int(0, 255));
}

inline float Sixteenths(Random& random, int least, int greatest) {
  return static_cast<float>(random.Int(least, greatest)) / 16;
}

inline Float4 AnyColor(Random& random) {
  Float4 color{};
  for (float& channel : color) channel = Sixteenths(random, 0, 16);
  return color;
}

}  // namespace gnomon
