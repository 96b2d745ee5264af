#include "reference/frame/phong.h"

#include <algorithm>

namespace gnomon {

double Highlight(const Vec3d& normal, const Vec3d& to_light, const Vec3d& to_eye, int shininess) {
  const double facing = Dot(normal, to_light);
  if (facing <= 0) return 0;
  double square = std::clamp(Dot(2 * facing * normal - to_light, to_eye), 0.0, 1.0);
  double power = 1;
  for (int bits = shininess; bits > 0; bits /= 2) {
    if (bits % 2 == 1) power *= square;
    square *= square;
  }
  return power;
}

std::array<double, 4> ShadePhong(const ShaderInput& input) {
  const auto direction = [&](int at) {
    return Normalize({input.varyings[at], input.varyings[at + 1], input.varyings[at + 2]});
  };
  const Vec3d normal = direction(0);
  const Vec3d to_light = direction(3);
  const auto shininess = static_cast<int>(std::clamp<float>(input.constants[0], 1, kMaxShininess));
  const double diffuse = std::max(0.0, Dot(normal, to_light));
  const double highlight = Highlight(normal, to_light, direction(6), shininess);
  std::array<double, 4> color = input.color;
  for (int c = 0; c < 3; ++c) color[c] = color[c] * diffuse + input.varyings[9 + c] * highlight;
  return color;
}

}  // namespace gnomon
