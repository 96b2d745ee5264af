// The formats of depth and stencil. All that the oracle, the judge and validation know of one is
// its row.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "reference/base/enum_names.h"

namespace gnomon {

// A device that has one reports the capability of the same name.
enum class DepthFormat : std::uint8_t { kD24S8, kD32FS8, kD16S8, kD16, kD24, kD32F, kS8 };
constexpr auto NamesOf(DepthFormat /*tag*/) {
  return Names("d24s8", "d32fs8", "d16s8", "d16", "d24", "d32f", "s8");
}

// Every device with a stencil buffer has one of these, and one is its own format.
inline constexpr std::array kUsualFormats{DepthFormat::kD24S8, DepthFormat::kD32FS8};

enum class DepthEncoding : std::uint8_t { kFixed, kFloat };

// No defaults, so that a row must state each.
struct FormatInfo {
  DepthEncoding encoding;
  int depth_bits;
  int stencil_bits;
};

constexpr FormatInfo InfoOf(DepthFormat format) {
  switch (format) {
    case DepthFormat::kD24S8: return {DepthEncoding::kFixed, 24, 8};
    case DepthFormat::kD32FS8: return {DepthEncoding::kFloat, 32, 8};
    case DepthFormat::kD16S8: return {DepthEncoding::kFixed, 16, 8};
    case DepthFormat::kD16: return {DepthEncoding::kFixed, 16, 0};
    case DepthFormat::kD24: return {DepthEncoding::kFixed, 24, 0};
    case DepthFormat::kD32F: return {DepthEncoding::kFloat, 32, 0};
    case DepthFormat::kS8: return {DepthEncoding::kFixed, 0, 8};
  }
  return {};
}

constexpr bool IsFloat(DepthFormat format) {
  return InfoOf(format).encoding == DepthEncoding::kFloat;
}

// A depth as stored: the integer, or the float's bits. Either way a greater depth is a greater
// number, since no depth is negative.
using StoredDepth = std::uint32_t;

// What depth 1 is stored as.
constexpr StoredDepth FarthestDepth(DepthFormat format) {
  return IsFloat(format) ? std::bit_cast<StoredDepth>(1.0F) : (1U << InfoOf(format).depth_bits) - 1;
}

inline constexpr StoredDepth kMaxD24 = FarthestDepth(DepthFormat::kD24S8);

constexpr double DepthValue(StoredDepth depth, DepthFormat format) {
  if (IsFloat(format)) return std::bit_cast<float>(depth);
  return static_cast<double>(depth) / FarthestDepth(format);
}

}  // namespace gnomon
