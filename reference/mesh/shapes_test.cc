#include <gtest/gtest.h>

#include <numbers>
#include <string>

#include "reference/math/predicates.h"
#include "reference/mesh/adjacency.h"
#include "reference/mesh/shapes.h"
#include "reference/mesh/statistics.h"
#include "reference/mesh/test_support.h"

namespace gnomon {
namespace {

class EachShape : public testing::TestWithParam<Shape> {};
INSTANTIATE_TEST_SUITE_P(Shapes, EachShape, testing::ValuesIn(ValuesOf<Shape>()),
                         [](const auto& test) { return std::string(NameOf(test.param)); });

TEST_P(EachShape, WeldsToAManifoldThatIsClosedUnlessItIsTheSheet) {
  const bool sheet = GetParam() == Shape::kSheet;
  for (const int detail : {1, 2, 3, 7}) {
    const MeshStatistics counts = StatisticsOf(MakeShape(GetParam(), detail));
    EXPECT_EQ(counts.open_edges, sheet ? 4U * detail : 0U) << detail;
    EXPECT_EQ(counts.non_manifold_edges + counts.miswound_edges + counts.collapsed_triangles, 0U);
    const std::size_t closed_euler_number = GetParam() == Shape::kTorusKnot ? 0 : 2;
    EXPECT_EQ(counts.vertices + counts.triangles - counts.edges, sheet ? 1 : closed_euler_number);
  }
}

TEST_P(EachShape, IsSolidExactlyIfItEnclosesAVolume) {
  const Mesh mesh = MakeShape(GetParam(), 1);
  EXPECT_EQ(mesh.solid, VolumeOf(mesh) > 0);
}

TEST_P(EachShape, JustFitsTheUnitCubeAndHasUnitNormalsOnItsOutside) {
  const Mesh mesh = MakeShape(GetParam());
  Vec3d reach;
  for (const Vec3& position : mesh.positions) {
    reach = Max(reach, Max(Widen(position), -Widen(position)));
  }
  EXPECT_EQ(std::max({reach.x, reach.y, reach.z}), 0.5);
  EXPECT_EQ(mesh.uvs.size(), mesh.positions.size());
  EXPECT_TRUE(NormalsAgreeWithWinding(mesh));
  for (const Vec3& normal : mesh.normals) ASSERT_NEAR(Length(Widen(normal)), 1, 1e-7);
}

TEST(Shapes, HaveTheVolumesOfWhatTheyStandFor) {
  EXPECT_EQ(VolumeOf(MakeShape(Shape::kBox)), 1);
  EXPECT_EQ(VolumeOf(MakeShape(Shape::kRoom)), -1);
  EXPECT_NEAR(VolumeOf(MakeShape(Shape::kCross)), 13.0 / 125, 1e-7);
  EXPECT_NEAR(VolumeOf(MakeShape(Shape::kCylinder, 24)), std::numbers::pi / 4, 1e-3);
  EXPECT_NEAR(VolumeOf(MakeShape(Shape::kSphere, 24)), std::numbers::pi / 6, 1e-3);
}

TEST(Shapes, TheSheetFacesUp) {
  const Mesh sheet = MakeShape(Shape::kSheet, 1);
  EXPECT_EQ(AreaNormal(sheet, sheet.triangles[0]), (Vec3d{0, 1, 0}));
  EXPECT_EQ(AreaOf(sheet), 1);
}

bool Pierces(const Vec3& p, const Vec3& q, const Vec3& a, const Vec3& b, const Vec3& c) {
  const auto side = [](const Vec3& r, const Vec3& s, const Vec3& t, const Vec3& u) {
    return SideOf(r, s, t, {u.x, u.y, u.z, 1});
  };
  if (p == a || p == b || p == c || q == a || q == b || q == c) return false;
  return side(a, b, c, p) * side(a, b, c, q) < 0 &&
         std::abs(side(p, q, a, b) + side(p, q, b, c) + side(p, q, c, a)) == 3;
}

TEST(Shapes, EvenTheCoarsestKnotsDoNotPassThroughThemselves) {
  ASSERT_TRUE(Pierces({1, 1, -1}, {1, 1, 1}, {0, 0, 0}, {4, 0, 0}, {0, 4, 0}));
  for (const int detail : {1, 2}) {
    const Mesh knot = MakeShape(Shape::kTorusKnot, detail);
    const Adjacency adjacency = BuildAdjacency(knot);
    const std::vector<Vec3>& at = knot.positions;
    for (const Edge& edge : adjacency.edges) {
      const Vec3& from = at[adjacency.welding.vertex_of[edge.from]];
      const Vec3& to = at[adjacency.welding.vertex_of[edge.to]];
      for (const auto& [a, b, c] : knot.triangles) {
        ASSERT_FALSE(Pierces(from, to, at[a], at[b], at[c])) << detail;
      }
    }
  }
}

TEST(Shapes, ShowAnImageUprightAndUnmirroredOnEveryWall) {
  for (const Shape shape : {Shape::kBox, Shape::kRoom}) {
    const Mesh mesh = MakeShape(shape, 2);
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
      if (mesh.normals[i].y != 0) continue;
      const Vec3d right = Cross({0, 1, 0}, Widen(mesh.normals[i]));
      EXPECT_EQ(mesh.uvs[i].x, Dot(right, Widen(mesh.positions[i])) + 0.5);
      EXPECT_EQ(mesh.uvs[i].y, mesh.positions[i].y + 0.5);
    }
  }
}

TEST(Shapes, TrianglesAreCountedWithoutMakingThem) {
  for (const Shape shape : ValuesOf<Shape>()) {
    for (int detail = 1; detail <= 11; ++detail) {
      EXPECT_EQ(TriangleCount(shape, detail), MakeShape(shape, detail).triangles.size())
          << NameOf(shape) << ' ' << detail;
    }
  }
}

}  // namespace
}  // namespace gnomon
