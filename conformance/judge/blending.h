// Arithmetic on ranges of 8-bit levels, and the blending that is made of it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "conformance/judge/ranges.h"

namespace gnomon {

inline LevelRange Levels(int lo, int hi) {
  return {static_cast<std::uint8_t>(std::clamp(lo, 0, 255)),
          static_cast<std::uint8_t>(std::clamp(hi, 0, 255))};
}

inline LevelRange Product(const LevelRange& a, const LevelRange& b) {
  return {static_cast<std::uint8_t>(a.lo * b.lo / 255),
          static_cast<std::uint8_t>((a.hi * b.hi + 254) / 255)};
}

inline ColorRange Product(const ColorRange& a, const ColorRange& b) {
  return {Product(a[0], b[0]), Product(a[1], b[1]), Product(a[2], b[2]), Product(a[3], b[3])};
}

// Saturates. The eight levels are added in one word, with each one's top bit apart so that no carry
// reaches its neighbour.
[[gnu::always_inline]] inline ColorRange Sum(const ColorRange& a, const ColorRange& b) {
  constexpr std::uint64_t kTops = 0x8080808080808080;
  const auto x = std::bit_cast<std::uint64_t>(a);
  const auto y = std::bit_cast<std::uint64_t>(b);
  const std::uint64_t low = (x & ~kTops) + (y & ~kTops);
  const std::uint64_t carries = ((x & y) | ((x | y) & low)) & kTops;
  return std::bit_cast<ColorRange>((low ^ ((x ^ y) & kTops)) | (carries >> 7) * 255);
}

ColorRange AlphaBlended(ColorRange source, ColorRange target);

// A state's blending and colour mask.
class Blender {
 public:
  explicit Blender(const State& state)
      : blend_(state.blend), written_(kWrittenBits[static_cast<unsigned>(state.color_mask) % 16]) {}

  // What the target's colour becomes.
  [[gnu::always_inline]] ColorRange operator()(ColorRange source, ColorRange target) const {
    switch (blend_) {
      case Blend::kOff: break;
      case Blend::kAdd: source = Sum(source, target); break;
      case Blend::kAlpha: source = AlphaBlended(source, target); break;
      case Blend::kMultiply: source = Product(source, target); break;
    }
    return std::bit_cast<ColorRange>((std::bit_cast<std::uint64_t>(source) & written_) |
                                     (std::bit_cast<std::uint64_t>(target) & ~written_));
  }

 private:
  static constexpr auto kWrittenBits = [] {
    std::array<std::uint64_t, 16> bits{};
    for (unsigned mask = 0; mask < bits.size(); ++mask) {
      ColorRange written{};
      for (int c = 0; c < 4; ++c) {
        if (Writes(static_cast<ColorMask>(mask), c)) written[c] = {255, 255};
      }
      bits[mask] = std::bit_cast<std::uint64_t>(written);
    }
    return bits;
  }();

  Blend blend_;
  std::uint64_t written_;
};

inline ColorRange Blended(const State& state, ColorRange source, ColorRange target) {
  return Blender(state)(source, target);
}

}  // namespace gnomon
