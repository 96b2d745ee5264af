#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "reference/render/passes/receiver.h"

namespace gnomon {

// The planes of the opaque objects' triangles.
class OpaquePlanes {
 public:
  OpaquePlanes(const Vec3d& eye, std::span<const Receiver> objects);

  // Whether the triangle from this corner lies in one of them, as far as floats can tell.
  bool Hold(const VisibleSurface& surface, std::size_t first_corner) const;

 private:
  Vec3d eye_;
  std::vector<Vec4d> planes_;  // A unit normal and the distance from the eye, sorted by that.
};

}  // namespace gnomon
