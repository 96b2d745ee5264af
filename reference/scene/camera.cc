#include "reference/scene/camera.h"

#include "reference/math/matrix.h"

namespace gnomon {
namespace {

bool IsVertical(FovRule rule, double aspect) {
  if (rule == FovRule::kAtLeast) return aspect >= 1;
  if (rule == FovRule::kAtMost) return aspect <= 1;
  return rule == FovRule::kVertical;
}

Lens LensOf(const Camera& camera, double aspect) {
  if (camera.lens) return *camera.lens;
  const double focal_length = 1 / TanDegrees(camera.fov / 2);
  if (IsVertical(camera.fov_rule, aspect)) return {focal_length / aspect, focal_length};
  return {focal_length, focal_length * aspect};
}

}  // namespace

Matrix ViewMatrix(const Camera& camera) {
  const std::optional<CameraAxes>& axes = camera.axes;
  const Vec3d back = Normalize(axes ? -axes->forward : camera.position - camera.look_at);
  Vec3d right = Normalize(Cross(axes ? axes->up : camera.up, back));
  const Vec3d up = Cross(back, right);
  if (axes && Dot(right, axes->right) < 0) right = -right;
  const Matrix turn{{AsDirection(right), AsDirection(up), AsDirection(back), Vec4d{0, 0, 0, 1}}};
  return turn * Translation(-camera.position);
}

// Everitt and Kilgard 2002, "Practical and Robust Stenciled Shadow Volumes for Hardware-Accelerated
// Rendering": the limit of a perspective projection as its far plane recedes.
Matrix ProjectionMatrix(const Camera& camera, double aspect) {
  const Lens lens = LensOf(camera, aspect);
  // Subtracting from 0 gives no negative zero, whose bits would be those of another frame.
  return {{{{lens.scale_x, lens.skew, 0 - lens.shift_x, 0},
            {0, lens.scale_y, 0 - lens.shift_y, 0},
            {0, 0, -kDepthAtInfinity, -kDepthAtInfinity * camera.near_distance},
            {0, 0, -1, 0}}}};
}

double FarDepth(const Camera& camera) {
  if (!camera.far_distance) return 1;
  return kDepthAtInfinity * (1 - camera.near_distance / *camera.far_distance);
}

}  // namespace gnomon
