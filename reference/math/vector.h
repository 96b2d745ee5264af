// Geometry is stored in floats, as devices take it, and computed in doubles. Arithmetic is +, -, *,
// / and the square root, which IEEE 754 rounds exactly, in the order written: so every compiler
// and processor gives the same bits.
#pragma once

#include <algorithm>
#include <cmath>

namespace gnomon {

struct Vec2 {
  float x = 0;
  float y = 0;
  friend constexpr bool operator==(const Vec2&, const Vec2&) = default;
};

struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;
  friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

// A homogeneous point. With w = 0 it lies at infinity, in the direction (x, y, z).
struct Vec4 {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 0;
  friend constexpr bool operator==(const Vec4&, const Vec4&) = default;
};

struct Vec3d {
  double x = 0;
  double y = 0;
  double z = 0;
  friend constexpr bool operator==(const Vec3d&, const Vec3d&) = default;
};

struct Vec4d {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 0;

  constexpr Vec3d xyz() const { return {x, y, z}; }
  friend constexpr bool operator==(const Vec4d&, const Vec4d&) = default;
};

constexpr Vec3d Widen(const Vec3& v) { return {v.x, v.y, v.z}; }
constexpr Vec4d Widen(const Vec4& v) { return {v.x, v.y, v.z, v.w}; }

// Rounds to the nearest floats.
constexpr Vec3 Narrow(const Vec3d& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
constexpr Vec4 Narrow(const Vec4d& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z),
          static_cast<float>(v.w)};
}

constexpr Vec4d AsPoint(const Vec3d& v) { return {v.x, v.y, v.z, 1}; }
constexpr Vec4d AsDirection(const Vec3d& v) { return {v.x, v.y, v.z, 0}; }

constexpr Vec3d operator+(const Vec3d& a, const Vec3d& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
constexpr Vec3d operator-(const Vec3d& a, const Vec3d& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
constexpr Vec3d operator-(const Vec3d& v) { return {-v.x, -v.y, -v.z}; }
constexpr Vec3d operator*(double s, const Vec3d& v) { return {s * v.x, s * v.y, s * v.z}; }
constexpr Vec3d operator/(const Vec3d& v, double s) { return {v.x / s, v.y / s, v.z / s}; }

constexpr double Dot(const Vec3d& a, const Vec3d& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr double Dot(const Vec4d& a, const Vec4d& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

constexpr Vec3d Cross(const Vec3d& a, const Vec3d& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

constexpr Vec3d Min(const Vec3d& a, const Vec3d& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
constexpr Vec3d Max(const Vec3d& a, const Vec3d& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

inline double Length(const Vec3d& v) { return std::sqrt(Dot(v, v)); }

// The zero vector stays zero.
inline Vec3d Normalize(const Vec3d& v) {
  const double length = Length(v);
  return length > 0 ? v / length : Vec3d{};
}

// Points to the side from which a, b, c run counter-clockwise. Its length is twice the area.
constexpr Vec3d AreaNormal(const Vec3& a, const Vec3& b, const Vec3& c) {
  return Cross(Widen(b) - Widen(a), Widen(c) - Widen(a));
}

inline bool IsFinite(const Vec3& v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

}  // namespace gnomon
