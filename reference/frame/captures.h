#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/base/enum_names.h"
#include "reference/frame/frame.h"
#include "reference/frame/image.h"

namespace gnomon {

// A depth as stored: the 24-bit integer, or the float's bits. Either way a greater depth is a
// greater number, since no depth is negative.
using StoredDepth = std::uint32_t;
inline constexpr StoredDepth kMaxD24 = (1 << 24) - 1;

constexpr double DepthValue(StoredDepth depth, DepthFormat format) {
  if (format == DepthFormat::kD32FS8) return std::bit_cast<float>(depth);
  return static_cast<double>(depth) / kMaxD24;
}

enum class Plane : std::uint8_t { kColor, kDepth, kStencil };
constexpr auto NamesOf(Plane /*tag*/) { return Names("color", "depth", "stencil"); }

// What one Capture read. A plane that was not read is empty.
struct CapturedPlanes {
  std::string name{};
  Image<Rgba8> color{};
  Image<StoredDepth> depth{};
  Image<std::uint8_t> stencil{};
  friend bool operator==(const CapturedPlanes&, const CapturedPlanes&) = default;
};

// One entry for each Capture command, in order.
using Captures = std::vector<CapturedPlanes>;

}  // namespace gnomon
