// Shewchuk 1997, "Adaptive Precision Floating-Point Arithmetic and Fast Robust Geometric
// Predicates": doubles decide when their error bound allows it, and integers decide the rest.
#pragma once

#include <cmath>

#include "reference/math/vector.h"

namespace gnomon {

// SideOf without its filter, and far slower.
int SideOfByIntegers(const Vec3& a, const Vec3& b, const Vec3& c, const Vec4& point);

// The exact sign of ((b - a) x (c - a)) . (point.xyz - point.w a), for finite arguments. With
// w >= 0, it is 1 if the triangle runs counter-clockwise as seen from the point, -1 if clockwise,
// and 0 if the point lies in its plane or it has no area.
inline int SideOf(const Vec3& a, const Vec3& b, const Vec3& c, const Vec4& point) {
  // A product of two floats is exact in a double, so each entry is rounded once, as in Shewchuk's
  // orient3d, whose bound is just over 7 * 2^-53. Every term that is not zero lies between 2^-596
  // and 2^516, so nothing underflows or overflows.
  constexpr double kErrorBound = 0x1p-50;
  const Vec3d u = Widen(b) - Widen(a);
  const Vec3d v = Widen(c) - Widen(a);
  const Vec3d d = Widen(point).xyz() - point.w * Widen(a);
  const double determinant = Dot(Cross(u, v), d);
  const double permanent = (std::abs(u.y * v.z) + std::abs(u.z * v.y)) * std::abs(d.x) +
                           (std::abs(u.z * v.x) + std::abs(u.x * v.z)) * std::abs(d.y) +
                           (std::abs(u.x * v.y) + std::abs(u.y * v.x)) * std::abs(d.z);
  if (std::abs(determinant) > kErrorBound * permanent) return determinant > 0 ? 1 : -1;
  return permanent == 0 ? 0 : SideOfByIntegers(a, b, c, point);
}

}  // namespace gnomon
