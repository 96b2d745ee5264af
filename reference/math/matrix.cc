#include "reference/math/matrix.h"

#include <cmath>
#include <cstddef>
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

// A remainder is always exact, and by Sterbenz's lemma so is a difference of numbers within a
// factor of two. The library's is slow, and most angles are within a turn or two.
double WithinHalfTurn(double degrees) {
  const double size = std::abs(degrees);
  if (size <= 180) return degrees;
  return size < 540 ? degrees - std::copysign(360.0, degrees) : std::remainder(degrees, 360);
}

// Into 0 to 180 degrees, with the same cosine.
double Fold(double degrees) { return std::abs(WithinHalfTurn(degrees)); }

}  // namespace

double SinDegrees(double degrees) {
  const double angle = Fold(degrees);
  const double sine = FirstQuadrantSine(angle > 90 ? 180 - angle : angle);
  return WithinHalfTurn(degrees) < 0 ? 0 - sine : sine;
}

// 90 - angle is rounded only below 45 degrees, where the cosine is flat enough to hide it.
double CosDegrees(double degrees) { return SinDegrees(90 - Fold(degrees)); }

double TanDegrees(double degrees) { return SinDegrees(degrees) / CosDegrees(degrees); }

namespace {

Matrix Linear(const Vec3d& row0, const Vec3d& row1, const Vec3d& row2) {
  return {{AsDirection(row0), AsDirection(row1), AsDirection(row2), Vec4d{0, 0, 0, 1}}};
}

Matrix Transpose(const Matrix& m) {
  const auto& [a, b, c, d] = m.rows;
  return {
      {{{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}, {a.w, b.w, c.w, d.w}}}};
}

// With the determinant as the divisor, this is the inverse transpose of the linear part.
Matrix CofactorsOver(const Matrix& m, double divisor) {
  const Vec3d a = m.rows[0].xyz();
  const Vec3d b = m.rows[1].xyz();
  const Vec3d c = m.rows[2].xyz();
  return Linear(Cross(b, c) / divisor, Cross(c, a) / divisor, Cross(a, b) / divisor);
}

}  // namespace

Matrix operator*(const Matrix& a, const Matrix& b) {
  const Matrix columns = Transpose(b);
  return {{columns * a.rows[0], columns * a.rows[1], columns * a.rows[2], columns * a.rows[3]}};
}

std::array<float, 16> Narrow(const Matrix& m) {
  std::array<float, 16> floats{};
  std::size_t next = 0;
  for (const Vec4d& wide : m.rows) {
    const Vec4 row = Narrow(wide);
    for (const float entry : {row.x, row.y, row.z, row.w}) floats[next++] = entry;
  }
  return floats;
}

Matrix Translation(const Vec3d& offset) {
  return {{{{1, 0, 0, offset.x}, {0, 1, 0, offset.y}, {0, 0, 1, offset.z}, {0, 0, 0, 1}}}};
}

Matrix Scaling(const Vec3d& factors) {
  return Linear({factors.x, 0, 0}, {0, factors.y, 0}, {0, 0, factors.z});
}

Matrix Rotation(const Vec3d& degrees) {
  const Vec3d s{SinDegrees(degrees.x), SinDegrees(degrees.y), SinDegrees(degrees.z)};
  const Vec3d c{CosDegrees(degrees.x), CosDegrees(degrees.y), CosDegrees(degrees.z)};
  const Matrix about_x = Linear({1, 0, 0}, {0, c.x, -s.x}, {0, s.x, c.x});
  const Matrix about_y = Linear({c.y, 0, s.y}, {0, 1, 0}, {-s.y, 0, c.y});
  const Matrix about_z = Linear({c.z, -s.z, 0}, {s.z, c.z, 0}, {0, 0, 1});
  return about_z * (about_y * about_x);
}

double AffineDeterminant(const Matrix& m) {
  return Dot(m.rows[0].xyz(), Cross(m.rows[1].xyz(), m.rows[2].xyz()));
}

Matrix AffineInverse(const Matrix& m) {
  const Vec3d offset{m.rows[0].w, m.rows[1].w, m.rows[2].w};
  return Transpose(CofactorsOver(m, AffineDeterminant(m))) * Translation(-offset);
}

Matrix NormalMatrix(const Matrix& m) { return CofactorsOver(m, AffineDeterminant(m) < 0 ? -1 : 1); }

}  // namespace gnomon
