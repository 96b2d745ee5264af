#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "reference/frame/api_rules.h"
#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

// To the nearest of 256 levels, ties to even.
inline std::uint8_t ToUnorm8(double value) {
  return static_cast<std::uint8_t>(std::lrint(std::clamp(value, 0.0, 1.0) * 255));
}

// One sheet's planes, which a SurfaceStore owns. They are kRowPadding wider than the bounds, so
// that a SIMD vector which starts inside a row ends inside it, and never touches a row of another
// thread.
struct Framebuffer {
  static constexpr int kRowPadding = 64;

  Rect bounds;
  DepthFormat format;
  Image<Rgba8>& color;
  Image<StoredDepth>& depth;
  Image<std::uint8_t>& stencil;
};

void ClearPlanes(const Clear& clear, const ClearExtent& extent, Framebuffer& framebuffer);

}  // namespace gnomon
