// The space that one triangle shadows, as the part common to a few half-spaces. It is for tests,
// and shares nothing with the volumes that the shadow server builds.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "reference/math/vector.h"

namespace gnomon {

using FaceCorners = std::array<Vec3, 3>;

class Prism {
 public:
  // `light` has w = 1, or w = 0 at infinity. Without a distance the prism has no end.
  Prism(const FaceCorners& triangle, const Vec4d& light, std::optional<double> distance) {
    const auto away = [&](const Vec3d& p) { return light.w * p - light.xyz(); };
    std::array at{Widen(triangle[0]), Widen(triangle[1]), Widen(triangle[2])};
    if (Dot(Cross(at[1] - at[0], at[2] - at[0]), away(at[0])) < 0) std::swap(at[1], at[2]);
    const auto& [a, b, c] = at;
    sides_ = {Through(a, Cross(b - a, c - a)), Through(a, Cross(away(a), b - a)),
              Through(b, Cross(away(b), c - b)), Through(c, Cross(away(c), a - c)), kEverywhere};
    if (!distance) return;
    const auto far = [&](const Vec3d& p) { return p + *distance * Normalize(away(p)); };
    sides_.back() = Through(far(a), Cross(far(c) - far(a), far(b) - far(a)));
  }

  bool EndsBeyond(const Vec3d& point) const { return Dot(sides_.back(), AsPoint(point)) > 0; }

  bool Meets(const Vec3d& from, const Vec3d& to) const {
    double enter = 0;
    double leave = 1;
    for (const Vec4d& side : sides_) {
      const double start = Dot(side, AsPoint(from));
      const double end = Dot(side, AsPoint(to));
      if (start <= 0 && end <= 0) return false;
      if (start < 0) enter = std::max(enter, start / (start - end));
      if (end < 0) leave = std::min(leave, start / (start - end));
    }
    return enter < leave;
  }

 private:
  static constexpr Vec4d kEverywhere{0, 0, 0, 1};

  static Vec4d Through(const Vec3d& point, const Vec3d& inwards) {
    return {inwards.x, inwards.y, inwards.z, -Dot(inwards, point)};
  }

  std::array<Vec4d, 5> sides_;  // The triangle, its three edges' planes, and the end.
};

}  // namespace gnomon
