// Blinn 1988, "Me and My (Fake) Shadow", with the clipping that keeps false shadows away.
#pragma once

#include <vector>

#include "reference/math/matrix.h"
#include "reference/math/vector.h"
#include "reference/shadow/caster.h"

namespace gnomon {

// Where a shadow may fall. All is in one space.
struct ShadowScreen {
  Vec4d plane{};  // As in FlatPart.
  double thickness = 0;
  Vec3d box_min{};  // The shadow is cut off at this box, which has room on every axis.
  Vec3d box_max{};
};

// Three points on the plane for each triangle of the caster's shadow. Only what lies between the
// light and the plane casts, and nothing that lies in the plane. `light` is in the screen's space,
// with w = 1, or w = 0 for a light at infinity.
std::vector<Vec3> FlattenCaster(const ShadowCaster& caster, const Matrix& caster_to_screen,
                                const Vec4d& light, const ShadowScreen& screen);

}  // namespace gnomon
