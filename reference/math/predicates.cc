#include "reference/math/predicates.h"

#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <cstdint>

namespace gnomon {
namespace {

// Every float is a whole multiple of 2^-149, and below 2^277 in that unit. The determinant is then
// below 2^1115, so a fixed width serves and nothing is allocated.
constexpr int kFractionBits = 149;
using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<
    1152, 1152, boost::multiprecision::signed_magnitude, boost::multiprecision::unchecked, void>>;
using IntegerVector = std::array<Integer, 3>;

Integer ToInteger(float value) {
  int exponent = 0;
  std::frexp(value, &exponent);
  const int last_bit = std::max(exponent - 24, -kFractionBits);
  Integer integer = static_cast<std::int32_t>(std::ldexp(std::abs(value), -last_bit));
  integer <<= last_bit + kFractionBits;
  return value < 0 ? -integer : integer;
}

IntegerVector ToIntegers(const Vec3& v) { return {ToInteger(v.x), ToInteger(v.y), ToInteger(v.z)}; }

}  // namespace

int SideOfByIntegers(const Vec3& a, const Vec3& b, const Vec3& c, const Vec4& point) {
  const IntegerVector origin = ToIntegers(a);
  const Integer w = ToInteger(point.w);
  const Integer one = ToInteger(1);
  IntegerVector u = ToIntegers(b);
  IntegerVector v = ToIntegers(c);
  IntegerVector d = ToIntegers({point.x, point.y, point.z});
  for (int i = 0; i < 3; ++i) {
    u[i] -= origin[i];
    v[i] -= origin[i];
    d[i] = d[i] * one - origin[i] * w;
  }
  const Integer determinant = (u[1] * v[2] - u[2] * v[1]) * d[0] +
                              (u[2] * v[0] - u[0] * v[2]) * d[1] +
                              (u[0] * v[1] - u[1] * v[0]) * d[2];
  return determinant.sign();
}

}  // namespace gnomon
