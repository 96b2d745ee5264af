#include "reference/mesh/own_formats.h"
#include "reference/mesh/reader_test.h"
#include "reference/mesh/shapes.h"
#include "reference/mesh/test_support.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;

std::string WithVertices(std::string_view rest) {
  return "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\n" + std::string(rest);
}

TEST(N3d, FacesStripsAndUntidyFilesGiveTheSameSolid) {
  for (const char* faces : {"f 1 3 2\nf 1/4 2/4 4/4\nf 1//1 4//4 3//3\nf 2 3 4\n",
                            "t 1 3 2 4 1 3\n", "t 1 3 1\nq 2\nq 4 3 1\n",
                            "t 1 3 2 4\nrgba 1 1 1 1\nt 2 4 1 3\nfn 0 2 1 0 0 -1\nwe 9 9 0 1\n"}) {
    const std::string text = WithVertices(faces);
    const Mesh mesh = Flatten(ReadText("a.n3d", text));
    EXPECT_EQ(mesh.triangles.size(), 4) << faces;
    EXPECT_EQ(VolumeOf(mesh), 1) << faces;
    EXPECT_EQ(Flatten(ReadText("a.n3d", faces + WithVertices("v 9 9 9"))), mesh);
    EXPECT_EQ(Flatten(ReadText("A.N3D", "\xef\xbb\xbf" + Replaced(text, "\n", " \r\n\r\n\t"))),
              mesh);
  }
}

TEST(N3d, AttributesBelongToVerticesByOrder) {
  const std::string text =
      "v 0 0 0\njw1 2 1\nv 1 0 0\njw2 0 0.125 1 0.375\nv 0 1e0 0\njw2 -1 0 1 1\n"
      "vt 0 0\nvt 0.5 0\nvt 0 1\nvn 0 0 2\nvn 0 1 0\nvn 1 0 0\nf 1/3/3 2/3/3 3/3/3\n";
  const Model model = ReadText("a.n3d", text);
  const Mesh& mesh = model.meshes.at(0);
  EXPECT_THAT(mesh.normals, ElementsAre(Vec3{0, 0, 1}, Vec3{0, 1, 0}, Vec3{1, 0, 0}));
  EXPECT_EQ(mesh.uvs.at(1), (Vec2{0.5, 0}));
  EXPECT_THAT(mesh.influences, ElementsAre(Influences{{2}, {1}}, Influences{{1, 0}, {0.75, 0.25}},
                                           Influences{{1}, {1}}));
  EXPECT_EQ(model.joints.size(), 3);
  EXPECT_EQ(Flatten(model).positions, mesh.positions);
  for (const char* unknown : {"vn 0 0 0", "vn nan 0 0", "vn -1.#IND00 0 0"}) {
    EXPECT_THAT(ReadText("a.n3d", Replaced(text, "vn 0 0 2", unknown)).meshes.at(0).normals,
                testing::IsEmpty());
  }
}

TEST(N3d, DamageIsRefusedWithItsLine) {
  for (const auto& [line, cause] : {std::pair{"f 1 2 5", "line 5: there is no vertex 5"},
                                    {"f 0 1 2", "line 5: there is no vertex 0"},
                                    {"f -1 -2 -3", "line 5: there is no vertex -1"},
                                    {"f 1 2", "line 5: the face is cut short"},
                                    {"t 1 2", "line 5: the strip is cut short"},
                                    {"q 1", "line 5: \"q\" goes on"},
                                    {"we 0 1 2 4", "line 5: there is no vertex 4"},
                                    {"we 0 1 2", "line 5: the line is cut short"},
                                    {"v 1 1e39 1", "line 5: expected a finite number"},
                                    {"vn 1 x 1", "line 5: expected a finite number"},
                                    {"jw1 4096 1", "line 5: joint 4096"},
                                    {"vn 0 0 1", R"(1 "vn" lines for 4 "v" lines)"},
                                    {"vt 0 0", R"(1 "vt" lines)"},
                                    {"jw1 0 1", R"(1 "jw" lines)"},
                                    {"", "no triangles"}}) {
    ExpectRefused("a.n3d", WithVertices(line), cause);
  }
}

TEST(N3d, AWrittenMeshReadsBackExactly) {
  const Mesh knot = MakeShape(Shape::kTorusKnot, 2);
  const N3dFile file = ParseN3d(N3dText(knot));
  EXPECT_EQ(
      WithFlatNormals(file.mesh),
      WithFlatNormals({.positions = knot.positions, .uvs = knot.uvs, .triangles = knot.triangles}));
  EXPECT_TRUE(NormalsAgreeWithWinding(file.mesh));
  EXPECT_EQ(2 * file.winged_edges.size(), 3 * knot.triangles.size());
}

TEST(N3d, EqualVerticesAreWrittenOnce) {
  Mesh cube = WithFlatNormals(MakeShape(Shape::kBox, 1));
  cube.uvs.clear();
  EXPECT_EQ(ParseN3d(N3dText(cube)).mesh.positions.size(), 24);
  cube.normals.clear();
  EXPECT_EQ(ParseN3d(N3dText(cube)).mesh.positions.size(), 8);
}

TEST(N3d, NewWingedEdgesLeaveOtherLinesAlone) {
  const std::string kept = WithVertices("# colours\nrgba 1 0 0 1.00\n\nvt1 0.50 0");
  const std::string before = "  we 0 0 0 0\nt 1 2 3\n" + kept;
  const std::string after = kept + "\nwe 0 1 2 2\nwe 1 2 0 0\nwe 2 0 1 1\nf 1///1 2///2 3///3\n";
  EXPECT_EQ(WithNewWingedEdges(before), after);
  EXPECT_EQ(WithNewWingedEdges(after), after);
  EXPECT_EQ(WithNewWingedEdges(Replaced(before, "\n", "\r\n")), Replaced(after, "\n", "\r\n"));
  EXPECT_EQ(WithNewWingedEdges(Replaced(before, "\n", "\r")), Replaced(after, "\n", "\r"));
}

TEST(N3d, NewWingedEdgesDoNotContinueTheLastLine) {
  for (const std::string end : {"", " \\", " \\\n", " \\ # More?\n", " \\\r", "\nx \\\\"}) {
    const std::string text = WithNewWingedEdges("f 1 2 3\nv 0 0 0\nv 1 0 0\nv 0 1 0" + end);
    EXPECT_EQ(ParseN3d(text).winged_edges.size(), 3) << text;
    EXPECT_EQ(WithNewWingedEdges(text), text);
  }
}

TEST(N3d, NewWingedEdgesKeepApartTheWordsThatAnEndOfTextMarkParted) {
  const std::string text = WithNewWingedEdges(
      "v 0 0 0\nv 1 0 0\nv 0\x1a"
      "1 0\nf 1 2 3\n\x1a");
  EXPECT_EQ(text, WithNewWingedEdges("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
}

}  // namespace
}  // namespace gnomon
