#pragma once

#include <optional>

#include "reference/math/matrix.h"
#include "reference/math/vector.h"

namespace gnomon {

// The depth of points at infinity. It is short of 1 by far more than any device's rounding, so that
// a volume's far cap is neither clipped nor level with the cleared depth.
inline constexpr double kDepthAtInfinity = 1 - 0x1p-12;

struct Camera {
  Vec3d position{0, 3, 8};
  Vec3d look_at{};
  Vec3d up{0, 1, 0};
  double fov_y = 45;  // Degrees.
  double near_distance = 0.1;
  // No plane clips here, as that would open the volumes: see FarDepth.
  std::optional<double> far_distance{};
};

// From the world to the eye's space: x right, y up, looking along -z.
Matrix ViewMatrix(const Camera& camera);

// From the eye's space to the Frame's clip space, with no far plane: depth runs from 0 at the near
// plane to kDepthAtInfinity. `aspect` is width over height.
Matrix ProjectionMatrix(const Camera& camera, double aspect);

// The depth at the far distance, or 1 without one. Clearing to it hides all that lies beyond.
double FarDepth(const Camera& camera);

}  // namespace gnomon
