#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "reference/frame/captures.h"

namespace gnomon {

// In order of gravity.
enum class PixelMark : std::uint8_t {
  kRight,
  kFree,      // Right, at a pixel where more than one stencil value is permitted.
  kMarginal,  // Wrong, but on a sliver or a hairline crack.
  kWrong,
};

// One captured plane with at least one pixel that is not permitted.
struct Finding {
  std::size_t capture = 0;  // Index into the captures.
  Plane plane = Plane::kStencil;
  int wrong_pixels = 0;  // Marginal ones included.
  int marginal_pixels = 0;
  // The first wrong pixel in reading order; a marginal one only if all are.
  int x = 0;
  int y = 0;
  std::string actual{};     // Its value, such as "3" or "(12, 0, 0, 255)".
  std::string permitted{};  // Such as "0 or 1".
  Image<PixelMark> marks{};

  bool Fails() const { return wrong_pixels > marginal_pixels; }
};

}  // namespace gnomon
