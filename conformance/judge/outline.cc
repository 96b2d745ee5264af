#include "conformance/judge/outline.h"

#include <algorithm>
#include <utility>

namespace gnomon {
namespace {

double Inside(const Homogeneous& point, const ViewVolume& view, int plane) {
  switch (plane) {
    case 0: return point.x - view.xs.lo * point.w + view.error_xy;
    case 1: return view.xs.hi * point.w - point.x + view.error_xy;
    case 2: return point.y - view.ys.lo * point.w + view.error_xy;
    case 3: return view.ys.hi * point.w - point.y + view.error_xy;
    case 4: return point.z + view.error_z;
    default: return point.w - point.z + view.error_z;
  }
}

Homogeneous Between(const Homogeneous& a, const Homogeneous& b, double t) {
  return {a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z),
          a.w + t * (b.w - a.w)};
}

}  // namespace

Outline::Outline(std::span<const Homogeneous> corners, const ViewVolume& view)
    : size_(corners.size()) {
  std::ranges::copy(corners, corners_.begin());
  for (int plane = 0; plane < (view.near_and_far ? 6 : 4); ++plane) {
    const auto inside = [&](const Homogeneous& point) { return Inside(point, view, plane) >= 0; };
    if (std::ranges::all_of(this->corners(), inside)) continue;
    clipped_ = true;
    const auto whole = corners_;
    const std::size_t count = std::exchange(size_, 0);
    for (std::size_t i = 0; i < count && size_ + 2 <= corners_.size(); ++i) {
      const Homogeneous& from = whole[i];
      const Homogeneous& to = whole[(i + 1) % count];
      const double here = Inside(from, view, plane);
      const double there = Inside(to, view, plane);
      if (here >= 0) corners_[size_++] = from;
      if ((here >= 0) == (there >= 0)) continue;
      corners_[size_++] = here >= 0 ? Between(from, to, here / (here - there))
                                    : Between(to, from, there / (there - here));
    }
  }
}

}  // namespace gnomon
