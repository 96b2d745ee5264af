#pragma once

namespace gnomon {

// The share of a light that is left at a distance. It falls linearly across the outer share
// `falloff` of the radius, and is exactly 0 from the radius on.
constexpr double Attenuation(double distance, double radius, double falloff) {
  if (distance >= radius) return 0;
  const double to_go = radius - distance;
  return to_go >= falloff * radius ? 1 : to_go / (falloff * radius);
}

}  // namespace gnomon
