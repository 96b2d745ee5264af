#pragma once

#include <algorithm>
#include <string>

#include "reference/math/falloff.h"
#include "reference/math/vector.h"

namespace gnomon {

// A light that reaches no further than its radius.
struct SphereLight {
  Vec3d center{};
  double radius = 1;
  double falloff = 1;    // The outer share of the radius, over which the light fades to nothing.
  Vec3d color{1, 1, 1};  // Times the intensity, so it may exceed 1.
  std::string sector{};  // It lights only the polygons of this sector.
  friend bool operator==(const SphereLight&, const SphereLight&) = default;
};

// Of the circle in which a sphere cuts a plane at `height` from its centre; 0 if it does not.
inline double CutRadius(double radius, double height) {
  return std::sqrt(std::max(0.0, (radius - height) * (radius + height)));
}

}  // namespace gnomon
