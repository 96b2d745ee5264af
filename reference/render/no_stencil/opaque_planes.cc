#include "reference/render/no_stencil/opaque_planes.h"

#include <algorithm>

namespace gnomon {
namespace {

Vec4d PlaneOf(const VisibleSurface& surface, std::size_t first_corner, const Vec3d& eye) {
  const auto at = [&](std::size_t i) {
    return surface.vertices[surface.corners[first_corner + i]].position;
  };
  Vec3d normal = Normalize(Cross(at(1) - at(0), at(2) - at(0)));
  if (Dot(normal, at(0) - eye) < 0) normal = -normal;
  return {normal.x, normal.y, normal.z, Dot(normal, at(0) - eye)};
}

}  // namespace

OpaquePlanes::OpaquePlanes(const Vec3d& eye, std::span<const Receiver> objects) : eye_(eye) {
  for (const Receiver& receiver : objects) {
    if (!IsOpaque(*receiver.object)) continue;
    for (std::size_t first = 0; first < receiver.surface.corners.size(); first += 3) {
      const Vec4d plane = PlaneOf(receiver.surface, first, eye);
      if (planes_.empty() || planes_.back() != plane) planes_.push_back(plane);
    }
  }
  std::ranges::sort(planes_, {}, &Vec4d::w);
}

bool OpaquePlanes::Hold(const VisibleSurface& surface, std::size_t first_corner) const {
  constexpr double kClose = 0x1p-16;
  const Vec4d plane = PlaneOf(surface, first_corner, eye_);
  return std::any_of(
      std::ranges::lower_bound(planes_, plane.w * (1 - kClose), {}, &Vec4d::w),
      std::ranges::lower_bound(planes_, plane.w * (1 + kClose), {}, &Vec4d::w),
      [&](const Vec4d& other) { return Length(other.xyz() - plane.xyz()) < kClose; });
}

}  // namespace gnomon
