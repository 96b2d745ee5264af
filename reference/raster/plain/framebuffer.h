#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "reference/frame/api_rules.h"
#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

static_assert(kEveryFormatHasBothAspects,
              "a test of an absent aspect must pass, and write nothing");

// To the nearest of 256 levels, ties to even.
inline std::uint8_t ToUnorm8(double value) {
  return static_cast<std::uint8_t>(std::lrint(std::clamp(value, 0.0, 1.0) * 255));
}

// The planes are kRowPadding wider than the target, so that a SIMD vector which starts inside a row
// ends inside it, and never touches a row of another thread.
struct Framebuffer {
  static constexpr int kRowPadding = 64;

  Rect bounds{};
  DepthFormat format = DepthFormat::kD24S8;
  Image<Rgba8> color{};
  Image<StoredDepth> depth{};
  Image<std::uint8_t> stencil{};
};

Framebuffer MakeFramebuffer(const Target& target, DepthFormat format);
void ClearPlanes(const Clear& clear, const ClearExtent& extent, Framebuffer& framebuffer);
CapturedPlanes ReadPlanes(const Capture& capture, const Framebuffer& framebuffer);

}  // namespace gnomon
