// Where a light with a radius can change the image.
#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "reference/frame/state.h"
#include "reference/math/falloff.h"
#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"
#include "reference/render/passes/vertex_lighting.h"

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

// A lit corner tints its whole triangle, even outside the sphere. So the bounds hold every triangle
// whose box the sphere reaches, with a margin for a device's snapping and rounding.
class LightBounds {
 public:
  LightBounds(SphereLight light, int width, int height);

  // `surface` is of the mesh, and is drawn with the perspective matrix `object_to_clip`.
  void Include(const Mesh& mesh, const VisibleSurface& surface, const Float4x4& object_to_clip);

  // Empty if the light reaches nothing in view.
  Rect Scissor() const;
  // The least and the greatest depth; both are 0 if the light reaches nothing in view.
  std::array<float, 2> Depths() const;

 private:
  bool empty() const { return low_.x > high_.x; }

  SphereLight light_;
  int width_;
  int height_;
  Vec3d low_{2, 2, 2};  // In clip space, divided by w.
  Vec3d high_{-2, -2, -2};
};

}  // namespace gnomon
