// The oracle's depth: a pure function of triangle and pixel, in float operations whose order is
// fixed, so that 32-bit SIMD lanes reproduce it exactly.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

#include "reference/frame/captures.h"

namespace gnomon {

// Depth is computed in the format's own unit: steps for fixed point, and 0 to 1 for float.
constexpr double DepthScale(DepthFormat format) {
  return IsFloat(format) ? 1.0 : FarthestDepth(format);
}

// Fixed point takes the nearest integer, ties to even.
inline StoredDepth RoundDepth(float scaled, DepthFormat format) {
  assert(scaled >= 0 && scaled <= DepthScale(format));
  if (!IsFloat(format)) return static_cast<StoredDepth>(std::lrint(scaled));
  return std::bit_cast<StoredDepth>(scaled + 0.0F);  // Adding zero turns -0 into 0.
}

// For a clear value or a bound, from 0 to 1.
inline StoredDepth EncodeDepth(float depth, DepthFormat format) {
  return RoundDepth(static_cast<float>(depth * DepthScale(format)), format);
}

struct DepthPlane {
  int x = 0;  // A pixel beside the triangle, which keeps the terms below small.
  int y = 0;
  float at_anchor = 0;
  float per_x = 0;
  float per_y = 0;

  float AtRow(int row) const { return at_anchor + per_y * static_cast<float>(row - y); }
  float At(int column, int row) const {
    return AtRow(row) + per_x * static_cast<float>(column - x);
  }
};

// What a fragment's scaled depth is clamped to.
struct DepthLimits {
  float least = 0;
  float greatest = 0;
};

}  // namespace gnomon
