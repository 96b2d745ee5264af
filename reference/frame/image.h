#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace gnomon {

// Whole pixels. Row 0 is the top, and the right and bottom ends are excluded.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  constexpr int right() const { return x + width; }
  constexpr int bottom() const { return y + height; }
  constexpr bool empty() const { return width <= 0 || height <= 0; }
  friend constexpr bool operator==(const Rect&, const Rect&) = default;
};

constexpr Rect Intersect(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  return {x, y, std::max(0, std::min(a.right(), b.right()) - x),
          std::max(0, std::min(a.bottom(), b.bottom()) - y)};
}

using Rgba8 = std::array<std::uint8_t, 4>;

// Rows from the top, with no padding.
template <class Pixel>
struct Image {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels{};

  static Image Filled(int width, int height, const Pixel& value = {}) {
    return {width, height, std::vector<Pixel>(static_cast<std::size_t>(width) * height, value)};
  }

  Pixel& at(int x, int y) { return pixels[IndexOf(x, y)]; }
  const Pixel& at(int x, int y) const { return pixels[IndexOf(x, y)]; }
  std::size_t IndexOf(int x, int y) const {
    assert(x >= 0 && x < width && y >= 0 && y < height);
    return static_cast<std::size_t>(y) * width + x;
  }
  bool empty() const { return pixels.empty(); }
  friend bool operator==(const Image&, const Image&) = default;
};

}  // namespace gnomon
