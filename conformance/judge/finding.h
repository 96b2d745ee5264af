#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "reference/frame/captures.h"

namespace gnomon {

// In order of gravity.
enum class PixelMark : std::uint8_t {
  kRight,
  kFree,      // Right, at a pixel where more than one stencil value is permitted.
  kMarginal,  // Wrong, but only by what a sliver or a hairline crack could do.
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

  // Sets the counts and the first pixel from the marks.
  void CountMarks() {
    marginal_pixels = static_cast<int>(std::ranges::count(marks.pixels, PixelMark::kMarginal));
    wrong_pixels =
        marginal_pixels + static_cast<int>(std::ranges::count(marks.pixels, PixelMark::kWrong));
    const auto first =
        static_cast<int>(std::ranges::max_element(marks.pixels) - marks.pixels.begin());
    x = first % marks.width;
    y = first / marks.width;
  }
};

// 1 where any of the findings has the mark kWrong. It is as large as the largest of them.
inline Image<std::uint8_t> WrongPixels(std::span<const Finding> findings) {
  Rect all;
  for (const Finding& finding : findings) {
    all = {0, 0, std::max(all.width, finding.marks.width),
           std::max(all.height, finding.marks.height)};
  }
  auto wrong = Image<std::uint8_t>::Filled(all.width, all.height);
  for (const Finding& finding : findings) {
    for (int y = 0; y < finding.marks.height; ++y) {
      for (int x = 0; x < finding.marks.width; ++x) {
        if (finding.marks.at(x, y) == PixelMark::kWrong) wrong.at(x, y) = 1;
      }
    }
  }
  return wrong;
}

}  // namespace gnomon
