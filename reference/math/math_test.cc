#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "reference/math/matrix.h"
#include "reference/math/predicates.h"

namespace gnomon {
namespace {

TEST(Trigonometry, RightAnglesAreExact) {
  constexpr std::array kSines{0.0, 1.0, 0.0, -1.0};
  for (int quarter = -12; quarter <= 12; ++quarter) {
    EXPECT_EQ(SinDegrees(90.0 * quarter), kSines[(quarter + 12) % 4]) << quarter;
    EXPECT_EQ(CosDegrees(90.0 * quarter), kSines[(quarter + 13) % 4]) << quarter;
  }
  EXPECT_EQ(TanDegrees(45), 1);
  EXPECT_EQ(TanDegrees(180), 0);
}

TEST(Trigonometry, AgreesWithTheCLibraryInExtendedPrecision) {
  for (int tenths = -3600; tenths <= 3600; ++tenths) {
    const double degrees = tenths / 10.0;
    const long double radians = degrees * std::numbers::pi_v<long double> / 180;
    EXPECT_NEAR(SinDegrees(degrees), static_cast<double>(std::sin(radians)), 0x1p-52) << degrees;
    EXPECT_NEAR(CosDegrees(degrees), static_cast<double>(std::cos(radians)), 0x1p-52) << degrees;
  }
}

TEST(Trigonometry, WholeTurnsChangeNothing) {
  EXPECT_EQ(SinDegrees(360e6 + 17.5), SinDegrees(17.5));
  EXPECT_EQ(CosDegrees(-360e6 + 17.5), CosDegrees(17.5));
}

TEST(Matrix, RotationsAreRightHanded) {
  EXPECT_EQ(TransformPoint(Rotation({90, 0, 0}), {0, 1, 0}), (Vec3d{0, 0, 1}));
  EXPECT_EQ(TransformPoint(Rotation({0, 90, 0}), {0, 0, 1}), (Vec3d{1, 0, 0}));
  EXPECT_EQ(TransformPoint(Rotation({0, 0, 90}), {1, 0, 0}), (Vec3d{0, 1, 0}));
}

TEST(Matrix, RotationIsAboutXThenYThenZ) {
  EXPECT_EQ(TransformPoint(Rotation({90, 90, 90}), {1, 2, 3}), (Vec3d{3, 2, -1}));
}

TEST(Matrix, AProductAppliesItsRightFactorFirstAndNarrowsRowAfterRow) {
  EXPECT_THAT(Narrow(Translation({5, 6, 7}) * Scaling({2, 3, 4})),
              testing::ElementsAre(2, 0, 0, 5, 0, 3, 0, 6, 0, 0, 4, 7, 0, 0, 0, 1));
}

TEST(Matrix, TheInverseUndoesAMirroredTransform) {
  const Matrix m = Translation({1, -2, 3}) * Rotation({10, 20, 30}) * Scaling({2, -3, 0.5});
  EXPECT_NEAR(AffineDeterminant(m), -3, 1e-14);
  const Vec3d point{4, 5, 6};
  EXPECT_LT(Length(TransformPoint(AffineInverse(m), TransformPoint(m, point)) - point), 1e-13);
}

TEST(Matrix, NormalsStayNormalAndOutwardUnderAMirroredStretch) {
  // The half-space x + y < 1 becomes -x + 2y < 2.
  EXPECT_EQ(TransformDirection(NormalMatrix(Scaling({-2, 1, 1})), {1, 1, 0}), (Vec3d{-1, 2, 0}));
}

TEST(SideOf, IsPositiveWhereTheTriangleLooksCounterClockwise) {
  const auto side = [](const Vec4& p) { return SideOf({0, 0, 2}, {1, 0, 2}, {0, 1, 2}, p); };
  EXPECT_EQ(side({9, 9, 3, 1}), 1);
  EXPECT_EQ(side({9, 9, 3, 2}), -1);
  EXPECT_EQ(side({9, 9, 4, 2}), 0);
  EXPECT_EQ(side({0, 0, 1, 0}), 1);
  EXPECT_EQ(side({5, 1, 0, 0}), 0);
  EXPECT_EQ(SideOf({1, 2, 3}, {2, 4, 6}, {3, 6, 9}, {7, 1, 1, 1}), 0);
}

TEST(SideOf, SeesTheSmallestFloatBesideTheLargest) {
  constexpr float kBig = std::numeric_limits<float>::max();
  constexpr float kTiny = std::numeric_limits<float>::denorm_min();
  // The plane x + y + z = 0.
  const auto side = [&](float z) {
    return SideOf({kBig, -kBig, 0}, {0, kBig, -kBig}, {-kBig, 0, kBig}, {kBig, -kBig, z, kBig});
  };
  EXPECT_EQ(side(kTiny), 1);
  EXPECT_EQ(side(0), 0);
  EXPECT_EQ(side(-kTiny), -1);
}

// Another formula in other numbers: the 4 x 4 determinant of homogeneous points, by its last
// column.
int SideByMinors(const Vec3& a, const Vec3& b, const Vec3& c, const Vec4& point) {
  using Integer = boost::multiprecision::int512_t;
  const auto whole = [](float f) { return Integer(std::ldexp(double{f}, 60)); };
  const auto minor = [&](const Vec3& p, const Vec3& q, const Vec3& r) {
    return whole(p.x) * (whole(q.y) * whole(r.z) - whole(q.z) * whole(r.y)) -
           whole(p.y) * (whole(q.x) * whole(r.z) - whole(q.z) * whole(r.x)) +
           whole(p.z) * (whole(q.x) * whole(r.y) - whole(q.y) * whole(r.x));
  };
  const Vec3 p{point.x, point.y, point.z};
  return (whole(1) * (minor(b, c, p) - minor(a, c, p) + minor(a, b, p)) -
          whole(point.w) * minor(a, b, c))
      .sign();
}

TEST(SideOf, IsExactWhereDoublesGetTheSignWrong) {
  std::mt19937 random(1);
  const auto number = [&](int exponent) {
    return std::ldexp(static_cast<float>(random() % (1 << 24)) - (1 << 23), exponent);
  };
  int wrong_in_doubles = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const Vec3 a{number(0), number(0), number(0)};
    const Vec3 b{number(-55), number(-55), number(-55)};
    const Vec3 c{number(-20), number(-20), number(-20)};
    // Near the line through c and b, or the direction of it.
    const Vec4 point{c.x, c.y, c.z, static_cast<float>(trial % 3)};
    const int side = SideByMinors(a, b, c, point);
    ASSERT_EQ(SideOf(a, b, c, point), side) << trial;
    ASSERT_EQ(SideOfByIntegers(a, b, c, point), side) << trial;
    const double rounded = Dot(AreaNormal(a, b, c), Widen(point).xyz() - point.w * Widen(a));
    if (rounded * side < 0) ++wrong_in_doubles;
  }
  EXPECT_GT(wrong_in_doubles, 50);
}

}  // namespace
}  // namespace gnomon
