#include "reference/scene/camera.h"

#include "reference/math/trigonometry.h"

namespace gnomon {

Matrix ViewMatrix(const Camera& camera) {
  const Vec3d back = Normalize(camera.position - camera.look_at);
  const Vec3d right = Normalize(Cross(camera.up, back));
  const Vec3d up = Cross(back, right);
  const Matrix turn{{AsDirection(right), AsDirection(up), AsDirection(back), Vec4d{0, 0, 0, 1}}};
  return turn * Translation(-camera.position);
}

// Everitt and Kilgard 2002, "Practical and Robust Stenciled Shadow Volumes for Hardware-Accelerated
// Rendering": the limit of a perspective projection as its far plane recedes.
Matrix ProjectionMatrix(const Camera& camera, double aspect) {
  const double focal_length = 1 / TanDegrees(camera.fov_y / 2);
  return {{{{focal_length / aspect, 0, 0, 0},
            {0, focal_length, 0, 0},
            {0, 0, -kDepthAtInfinity, -kDepthAtInfinity * camera.near_distance},
            {0, 0, -1, 0}}}};
}

double FarDepth(const Camera& camera) {
  if (!camera.far_distance) return 1;
  return kDepthAtInfinity * (1 - camera.near_distance / *camera.far_distance);
}

}  // namespace gnomon
