#include "reference/shadow/silhouette.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "reference/math/matrix.h"
#include "reference/mesh/shapes.h"

namespace gnomon {
namespace {

class FastSilhouette : public ::testing::TestWithParam<std::int64_t> {
 protected:
  FastSilhouette() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~FastSilhouette() override { hwy::SetSupportedTargetsForTest(0); }

  double Real() { return std::uniform_real_distribution(-1.0, 1.0)(random_); }
  Vec3d Point() { return {Real(), Real(), Real()}; }

  // A third of the lights are in a triangle's plane but for rounding, where a filter that is too
  // bold goes wrong.
  Vec4 LightFor(const ShadowCaster& caster, int round) {
    const auto [a, b, c] = caster.triangles[random_() % caster.triangles.size()];
    const Vec3d corner = Widen(caster.positions[a]);
    Vec3d way = Length(caster.box_max - caster.box_min) / 2 * Point();
    if (round % 3 == 0) {
      way = Real() * (Widen(caster.positions[b]) - corner);
      way = way + Real() * (Widen(caster.positions[c]) - corner);
    }
    return Narrow(round % 2 == 0 ? AsPoint(corner + way) : AsDirection(way));
  }

  // By its planes, and as a pose by its vertices. One search serves them all.
  void ExpectPlainAnswers(const Mesh& mesh, int lights) {
    const ShadowCaster at_rest(mesh);
    const ShadowCaster posed = at_rest.Deformed(mesh).value();
    for (int round = 0; round < lights; ++round) {
      const Vec4 light = LightFor(at_rest, round);
      const bool every_triangle = round % 5 == 0;
      const Silhouette plain = FindSilhouettePlainly(at_rest, light, every_triangle);
      ASSERT_TRUE(FindSilhouette(at_rest, light, every_triangle) == plain) << "light " << round;
      ASSERT_TRUE(FindSilhouette(posed, light, every_triangle) == plain) << "light " << round;
      ASSERT_EQ(Sum(search_.Find(round % 4 < 2 ? at_rest : posed, light, every_triangle)),
                Sum(plain.edges))
          << "light " << round;
    }
  }

  // It depends on each edge and its direction, but not on their order.
  static std::uint64_t Sum(std::span<const std::array<std::uint32_t, 2>> edges) {
    std::uint64_t sum = 0;
    for (const auto& [from, to] : edges) {
      const std::uint64_t mixed = (std::uint64_t{from} << 32 | to) * 0x9e3779b97f4a7c15;
      sum += mixed ^ mixed >> 29;
    }
    return sum;
  }

  static Mesh Moved(Mesh mesh, const Matrix& matrix) {
    for (Vec3& position : mesh.positions)
      position = Narrow(TransformPoint(matrix, Widen(position)));
    return mesh;
  }

  std::mt19937& random() { return random_; }

 private:
  std::mt19937 random_{1};
  SilhouetteSearch search_;
};

TEST_P(FastSilhouette, EqualsThePlainOneAtAnySizeAndPlace) {
  for (const Shape shape : {Shape::kBox, Shape::kSphere, Shape::kTorusKnot, Shape::kSheet}) {
    for (const int exponent : {-140, -70, -48, -30, -20, 0, 38, 48, 70, 125}) {
      SCOPED_TRACE(exponent);
      const double size = std::ldexp(1, exponent);
      const Vec3d place = (exponent == -20 ? 1000 : 1) * size * Point();
      const Matrix matrix =
          Translation(place) * Rotation(180 * Point()) * Scaling({size, size, size});
      ExpectPlainAnswers(Moved(MakeShape(shape, 3), matrix), 24);
    }
  }
}

TEST_P(FastSilhouette, EqualsThePlainOneWhereWholePatchesAreDecidedAndForSlivers) {
  for (const Shape shape : {Shape::kBox, Shape::kSphere}) {
    for (const double stretch : {1.0, 50.0, 5000.0}) {
      SCOPED_TRACE(stretch);
      const Matrix matrix = Rotation(180 * Point()) * Scaling({stretch, 1, 1});
      ExpectPlainAnswers(Moved(MakeShape(shape, 32), matrix), 12);
    }
  }
}

TEST_P(FastSilhouette, EqualsThePlainOneForFlawedMeshesInAnyOrder) {
  Mesh mesh = MakeShape(Shape::kBox, 40);
  mesh.solid = false;
  std::ranges::shuffle(mesh.triangles, random());
  for (std::size_t i = 0; i < 400; i += 4) {
    std::swap(mesh.triangles[i][0], mesh.triangles[i][1]);
    mesh.triangles[i + 1][0] = mesh.triangles[i + 1][2];
    mesh.triangles[i + 2] = mesh.triangles[i + 3];
  }
  ExpectPlainAnswers(mesh, 6);
}

TEST_P(FastSilhouette, OfAPoseIsThatOfACasterMadeFromIt) {
  const Mesh rest = MakeShape(Shape::kTorusKnot, 4);
  const Mesh posed = Moved(rest, Rotation({70, 20, 0}) * Scaling({3, 1, 1}));
  const std::optional<ShadowCaster> deformed = ShadowCaster(rest).Deformed(posed);
  ASSERT_TRUE(deformed);
  const Vec4 light{1, 2, 3, 1};
  EXPECT_TRUE(FindSilhouette(*deformed, light) ==
              FindSilhouettePlainly(ShadowCaster(posed), light));
}

TEST(Caster, APoseMovesItsBoxUnlessItPartsASeam) {
  // The last vertex is welded to the first, and the others are an even number.
  const Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}},
                  .triangles = {{0, 1, 2}, {4, 2, 3}}};
  ShadowCaster caster(mesh);
  std::vector<Vec3> moved{{0, 0, -4}, {2, 0, 0}, {0, -3, 0}, {-1, 5, 6}, {0, 0, 0}};
  EXPECT_FALSE(caster.Pose(moved));
  EXPECT_FALSE(caster.Pose(std::span(moved).first(4)));
  EXPECT_EQ(caster.box_max, (Vec3d{1, 1, 1}));
  moved.back() = moved.front();
  ASSERT_TRUE(caster.Pose(moved));
  EXPECT_TRUE(std::ranges::equal(caster.positions, std::span(moved).first(4)));
  EXPECT_EQ(caster.box_min, (Vec3d{-1, -3, -4}));
  EXPECT_EQ(caster.box_max, (Vec3d{2, 5, 6}));
}

TEST_P(FastSilhouette, OfNoTrianglesIsEmpty) {
  EXPECT_TRUE(FindSilhouette(ShadowCaster(Mesh{}), {0, 1, 0, 1}) == Silhouette{});
  const Mesh collapsed{.positions = {{1, 2, 3}}, .triangles = {{0, 0, 0}}};
  EXPECT_TRUE(FindSilhouette(ShadowCaster(collapsed), {0, 1, 0, 1}) == Silhouette{.weights = {0}});
}

INSTANTIATE_TEST_SUITE_P(Targets, FastSilhouette,
                         ::testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

}  // namespace
}  // namespace gnomon
