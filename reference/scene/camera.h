#pragma once

#include <cstdint>
#include <optional>

#include "reference/base/enum_names.h"
#include "reference/math/matrix.h"
#include "reference/math/vector.h"

namespace gnomon {

// The depth of points at infinity. It is short of 1 by far more than any device's rounding, so that
// a volume's far cap is neither clipped nor level with the cleared depth.
inline constexpr double kDepthAtInfinity = 1 - 0x1p-12;

// Which way across the image the field of view is measured. kAtLeast takes the shorter side, so
// that both sides see at least that angle, and kAtMost takes the longer.
enum class FovRule : std::uint8_t { kVertical, kHorizontal, kAtLeast, kAtMost };
constexpr auto NamesOf(FovRule /*tag*/) {
  return Names("vertical", "horizontal", "at-least", "at-most");
}

// Perpendicular, of any length and either handedness. `forward` is kept exactly and `up` is squared
// to it, so `right` only chooses the handedness.
struct CameraAxes {
  Vec3d right{1, 0, 0};
  Vec3d up{0, 1, 0};
  Vec3d forward{0, 0, -1};
};

// Where a point of the eye's space lands, before the division by its distance d:
// x_clip = scale_x * x + skew * y + shift_x * d, and y_clip = scale_y * y + shift_y * d.
struct Lens {
  double scale_x = 1;  // Both scales are positive.
  double scale_y = 1;
  double skew = 0;
  double shift_x = 0;
  double shift_y = 0;
};

struct Camera {
  Vec3d position{0, 3, 8};
  Vec3d look_at{};
  Vec3d up{0, 1, 0};
  std::optional<CameraAxes> axes{};  // They take the place of `look_at` and `up`.
  double fov = 45;                   // Degrees.
  FovRule fov_rule = FovRule::kVertical;
  std::optional<Lens> lens{};  // It takes the place of `fov` and `fov_rule`.
  double near_distance = 0.1;
  // No plane clips here, as that would open the volumes: see FarDepth.
  std::optional<double> far_distance{};
};

// From the world to the eye's space: x right, y up, looking along -z. It mirrors if the
// axes are left-handed.
Matrix ViewMatrix(const Camera& camera);

// From the eye's space to the Frame's clip space, with no far plane: depth runs from 0 at the near
// plane to kDepthAtInfinity. `aspect` is width over height.
Matrix ProjectionMatrix(const Camera& camera, double aspect);

// The depth at the far distance, or 1 without one. Clearing to it hides all that lies beyond.
double FarDepth(const Camera& camera);

}  // namespace gnomon
