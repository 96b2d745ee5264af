#include "reference/math/trigonometry.h"

#include <cmath>
#include <numbers>

namespace gnomon {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

// Taylor's series in nested form: the cosine ends at the 18th power, and sin(x) / x has the
// divisors of the 19th. Up to 45 degrees, the terms left out are below 2^-67.
double Series(double radians, int last_power) {
  double sum = 1;
  for (int n = last_power; n > 1; n -= 2) sum = 1 - radians * radians / (n * (n - 1)) * sum;
  return sum;
}

// For 0 to 90 degrees. Both functions use the cosine's series at 45, so the tangent there is 1.
double FirstQuadrantSine(double degrees) {
  if (degrees >= 45) return Series((90 - degrees) * kRadiansPerDegree, 18);
  const double radians = degrees * kRadiansPerDegree;
  return radians * Series(radians, 19);
}

// Into 0 to 180 degrees, with the same cosine. A remainder is always exact, and by Sterbenz's lemma
// so is a difference of numbers within a factor of two.
double Fold(double degrees) { return std::abs(std::remainder(degrees, 360)); }

}  // namespace

double SinDegrees(double degrees) {
  const double angle = Fold(degrees);
  const double sine = FirstQuadrantSine(angle > 90 ? 180 - angle : angle);
  return std::remainder(degrees, 360) < 0 ? 0 - sine : sine;
}

// 90 - angle is rounded only below 45 degrees, where the cosine is flat enough to hide it.
double CosDegrees(double degrees) { return SinDegrees(90 - Fold(degrees)); }

double TanDegrees(double degrees) { return SinDegrees(degrees) / CosDegrees(degrees); }

}  // namespace gnomon
