#include "conformance/judge/phong_bounds.h"

#include <algorithm>
#include <cmath>

#include "reference/frame/phong.h"

namespace gnomon {
namespace {

// Above the rounding of the few operations in double, here and in the shader.
constexpr double kArithmetic = 1e-12;

// The unit vectors within `doubt` of `centre`.
struct Cone {
  Vec3d centre{};
  double doubt = 0;
};

// The directions of a and b differ by at most 2 |a - b| / (|a| + |b|), which is the inequality of
// Dunkl and Williams.
Cone ConeOf(std::span<const Interval> box) {
  const Vec3d lo{box[0].lo, box[1].lo, box[2].lo};
  const Vec3d hi{box[0].hi, box[1].hi, box[2].hi};
  const double length = Length(lo + hi) / 2;
  const double radius = Length(hi - lo) / 2;
  return {Normalize(lo + hi), radius < length ? 2 * radius / (2 * length - radius) : 2};
}

Interval Cosine(double centre, double doubt) {
  return {std::clamp(centre - doubt - kArithmetic, 0.0, 1.0),
          std::clamp(centre + doubt + kArithmetic, 0.0, 1.0)};
}

}  // namespace

ColorRange PhongBounds(const ColorRange& color, std::span<const Interval> varyings,
                       float shininess) {
  const Cone normal = ConeOf(varyings);
  const Cone light = ConeOf(varyings.subspan(3));
  const Cone eye = ConeOf(varyings.subspan(6));
  const double facing = Dot(normal.centre, light.centre);
  const Interval diffuse = Cosine(facing, normal.doubt + light.doubt);
  // A mirror that turns moves the ray by twice as much.
  const Interval mirrored =
      Cosine(2 * facing * Dot(normal.centre, eye.centre) - Dot(light.centre, eye.centre),
             2 * normal.doubt + light.doubt + eye.doubt);
  const double power = std::floor(std::clamp<double>(shininess, 1, kMaxShininess));
  const Interval highlight{diffuse.lo > 0 ? std::pow(mirrored.lo, power) : 0,
                           diffuse.hi > 0 ? std::pow(mirrored.hi, power) : 0};

  ColorRange result = color;
  for (int c = 0; c < 3; ++c) {
    const Interval& tint = varyings[9 + c];
    result[c] = ToLevels(Interval{
        color[c].lo * diffuse.lo / 255 + std::min(tint.lo * highlight.lo, tint.lo * highlight.hi),
        color[c].hi * diffuse.hi / 255 + std::max(tint.hi * highlight.lo, tint.hi * highlight.hi)});
  }
  return result;
}

}  // namespace gnomon
