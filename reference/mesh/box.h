#pragma once

#include <limits>

#include "reference/math/vector.h"

namespace gnomon {

// The least box along the axes that holds some points. With none, its middle is not a number.
struct Box {
  static constexpr double kHuge = std::numeric_limits<double>::infinity();
  Vec3d low{kHuge, kHuge, kHuge};
  Vec3d high{-kHuge, -kHuge, -kHuge};

  void Add(const Vec3d& point) {
    low = Min(low, point);
    high = Max(high, point);
  }

  Vec3d Middle() const { return (low + high) / 2; }
  double Diagonal() const { return Length(high - low); }
};

}  // namespace gnomon
