#pragma once

#include <array>

#include "reference/math/vector.h"

namespace gnomon {

// The C library's sine differs from system to system in its last bits; these do not. They are
// exact at multiples of 90 degrees, and elsewhere within a few units in the last place.

// The angle must be finite.
double SinDegrees(double degrees);
double CosDegrees(double degrees);
double TanDegrees(double degrees);

// For column vectors, so a * b applies b first. It holds doubles, so that a chain of transforms is
// rounded once, by Narrow. The default is the identity.
struct Matrix {
  std::array<Vec4d, 4> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
  friend constexpr bool operator==(const Matrix&, const Matrix&) = default;
};

Matrix operator*(const Matrix& a, const Matrix& b);

constexpr Vec4d operator*(const Matrix& m, const Vec4d& v) {
  return {Dot(m.rows[0], v), Dot(m.rows[1], v), Dot(m.rows[2], v), Dot(m.rows[3], v)};
}

// Rounds to floats, row after row, as a Frame holds a matrix.
std::array<float, 16> Narrow(const Matrix& m);

Matrix Translation(const Vec3d& offset);
Matrix Scaling(const Vec3d& factors);

// About x, then y, then z; each counter-clockwise as seen from the axis's positive end.
Matrix Rotation(const Vec3d& degrees);

// The functions below are for affine matrices, whose last row is (0, 0, 0, 1).

constexpr Vec3d TransformPoint(const Matrix& m, const Vec3d& point) {
  return (m * AsPoint(point)).xyz();
}
constexpr Vec3d TransformDirection(const Matrix& m, const Vec3d& direction) {
  return (m * AsDirection(direction)).xyz();
}

// Negative if the matrix mirrors.
double AffineDeterminant(const Matrix& m);

// The determinant must not be zero.
Matrix AffineInverse(const Matrix& m);

// Takes outward normals to outward normals, which need normalizing, even if m mirrors. It is the
// inverse transpose up to a positive factor, and also exists if m flattens space.
Matrix NormalMatrix(const Matrix& m);

}  // namespace gnomon
