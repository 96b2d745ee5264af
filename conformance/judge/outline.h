// The part of a triangle or an edge that is in view, for the judge's error bounds. It shares no
// code with the oracle's clipper, so that a fault there cannot excuse itself.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "conformance/judge/geometry.h"

namespace gnomon {

// The view volume, with each plane moved outwards by the error of what is clipped to it.
struct ViewVolume {
  Interval xs{};  // In pixels.
  Interval ys{};
  bool near_and_far = true;
  double error_xy = 0;
  double error_z = 0;
};

class Outline {
 public:
  // Two corners are an edge, and three a triangle.
  Outline(std::span<const Homogeneous> corners, const ViewVolume& view);

  std::span<const Homogeneous> corners() const { return std::span(corners_).first(size_); }
  bool clipped() const { return clipped_; }

 private:
  // Six planes leave at most nine corners of a convex polygon; the rest is room for rounding.
  std::array<Homogeneous, 12> corners_{};
  std::size_t size_ = 0;
  bool clipped_ = false;
};

}  // namespace gnomon
