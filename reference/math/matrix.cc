#include "reference/math/matrix.h"

#include <cstddef>

#include "reference/math/trigonometry.h"

namespace gnomon {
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
