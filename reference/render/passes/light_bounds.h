// Where a light with a radius can change the image.
#pragma once

#include <array>

#include "reference/frame/state.h"
#include "reference/mesh/mesh.h"
#include "reference/render/passes/sphere_light.h"
#include "reference/render/passes/vertex_lighting.h"

namespace gnomon {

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
