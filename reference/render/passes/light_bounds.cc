#include "reference/render/passes/light_bounds.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reference/render/passes/facets.h"

namespace gnomon {
namespace {

Matrix Widened(const Float4x4& m) {
  return {{{{m[0], m[1], m[2], m[3]},
            {m[4], m[5], m[6], m[7]},
            {m[8], m[9], m[10], m[11]},
            {m[12], m[13], m[14], m[15]}}}};
}

Vec3d Projected(const Matrix& to_clip, const Vec3d& point) {
  const Vec4d clip = to_clip * AsPoint(point);
  return clip.xyz() / clip.w;
}

bool ReachesBox(const SphereLight& light, const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  const Vec3d nearest = Min(Max(light.center, Min(a, Min(b, c))), Max(a, Max(b, c)));
  return Length(nearest - light.center) <= light.radius;
}

}  // namespace

LightBounds::LightBounds(SphereLight light, int width, int height)
    : light_(std::move(light)), width_(width), height_(height) {}

void LightBounds::Include(const Mesh& mesh, const VisibleSurface& surface,
                          const Float4x4& object_to_clip) {
  const Matrix to_clip = Widened(object_to_clip);
  for (std::size_t first = 0; first < surface.corners.size(); first += 3) {
    const auto vertex = [&](int i) { return surface.vertices[surface.corners[first + i]]; };
    if (!ReachesBox(light_, vertex(0).position, vertex(1).position, vertex(2).position)) continue;
    const auto corner = [&](int i) { return Widen(mesh.positions[vertex(i).source]); };
    const ConvexPolygon whole{corner(0), corner(1), corner(2)};
    const ConvexPolygon seen = ClipToView(whole, to_clip);
    if (seen.empty()) continue;
    for (const Vec3d& point : seen) {
      low_ = Min(low_, Projected(to_clip, point));
      high_ = Max(high_, Projected(to_clip, point));
    }
    // Snapping tilts a sliver, so a pixel may take the depth of a part that is out of view.
    for (const Vec3d& point : ClipToHalfSpace(whole, to_clip.rows[2])) {
      low_.z = std::min(low_.z, Projected(to_clip, point).z);
      high_.z = std::max(high_.z, Projected(to_clip, point).z);
    }
  }
}

// Whole pixels outwards: that leaves half a pixel to the nearest centre that is left out.
Rect LightBounds::Scissor() const {
  if (empty()) return {};
  const auto pixels = [](double clip, int size) {
    return std::clamp((clip + 1) / 2, 0.0, 1.0) * size;
  };
  const int left = static_cast<int>(std::floor(pixels(low_.x, width_)));
  const int top = static_cast<int>(std::floor(pixels(-high_.y, height_)));
  return {left, top, static_cast<int>(std::ceil(pixels(high_.x, width_))) - left,
          static_cast<int>(std::ceil(pixels(-low_.y, height_))) - top};
}

std::array<float, 2> LightBounds::Depths() const {
  if (empty()) return {};
  // Interpolation in floats errs by a share of the range, and by some steps of 24 bits.
  const double margin = (high_.z - low_.z) / 64 + 0x1p-16;
  return {static_cast<float>(std::clamp(low_.z - margin, 0.0, 1.0)),
          static_cast<float>(std::clamp(high_.z + margin, 0.0, 1.0))};
}

}  // namespace gnomon
