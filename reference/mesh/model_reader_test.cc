#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <locale>
#include <string>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/mesh/model_reader.h"
#include "reference/mesh/own_formats.h"
#include "reference/mesh/reader_test.h"
#include "reference/mesh/statistics.h"
#include "reference/mesh/test_support.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

Model ReadSample(const std::string& name) { return ReadModel(SamplePath(name)); }

struct TextFile {
  const char* name;
  const char* untidy_name;
  std::string_view text;
};
constexpr std::array<TextFile, 4> kTextFiles{{{"a.obj", "é b.OBJ", kObj},
                                              {"a.off", "é b.OFF", kOff},
                                              {"a.ply", "é b.PLY", kPly},
                                              {"a.stl", "é b.STL", kStl}}};

TEST(ReadModel, AnUntidyFileGivesTheSameMesh) {
  for (const auto& [name, untidy_name, text] : kTextFiles) {
    const Mesh clean = Flatten(ReadText(name, text));
    EXPECT_THAT(clean.positions, ElementsAre(Vec3{0, 0, 0}, Vec3{12, 0, 0}, Vec3{0, 0.5, 0}));
    for (const std::string& untidy :
         {"\xef\xbb\xbf" + std::string(text), "\n" + std::string(text),
          std::string(text.substr(0, text.size() - 1)), Replaced(text, "\n", "\r\n"),
          Replaced(text, "\n", "\r"), Replaced(text, "\n", " \n\n\n\t"), Replaced(text, " ", "\t "),
          Replaced(text, "\n", " # note\n"), Replaced(text, "0.5", ".5"),
          Replaced(text, "12 ", "+1.2e1 ")}) {
      EXPECT_EQ(Flatten(ReadText(untidy_name, untidy)), clean) << untidy;
    }
  }
}

constexpr std::string_view kNeheText = "3\n0 0 0\n12 0 0\n0 0.5 0\n1\n1 2 3\n";

// Of a text in ASCII.
std::string Utf16(std::string_view text, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char c : text) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

TEST(ReadModel, EveryTextFormatReadsAlikeHoweverItIsSavedAndInAnyLocale) {
  struct DecimalComma : std::numpunct<char> {
   protected:
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global({std::locale::classic(), new DecimalComma});
  for (const auto& [name, text] : {std::pair{"é b.OBJ", kObj},
                                   {"é b.Off", kOff},
                                   {"é b.PLY", kPly},
                                   {"é b.STL", kStl},
                                   {"é b.GLTF", kGltf},
                                   {"é b.N3D", kObj},
                                   {"é b.TXT", kNeheText}}) {
    for (const std::string& saved : {"\xef\xbb\xbf\r\n" + Replaced(text, "\n", " \t\r\n\r\n"),
                                     Utf16(text, false), Utf16(text, true)}) {
      EXPECT_THAT(Flatten(ReadText(name, saved)).positions,
                  ElementsAre(Vec3{0, 0, 0}, Vec3{12, 0, 0}, Vec3{0, 0.5, 0}))
          << name;
    }
  }
  std::locale::global(before);
}

// The triangle of the samples, a hundredth of their size, on a map's grid. Floats there are 1/4
// apart.
void ExpectFarTriangle(const Mesh& mesh) {
  constexpr std::array<Vec3d, 3> kCorners{
      {{500000.01, 4000000.02, 7}, {500000.13, 4000000.02, 7}, {500000.01, 4000000.025, 7}}};
  ASSERT_EQ(mesh.positions.size(), 3U);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_LT(Length(mesh.Position(i) - kCorners[i]), 1e-7) << i;
}

TEST(ReadModel, AModelFarFromTheOriginKeepsItsDetail) {
  const auto moved = [](std::string_view text) {
    return Replaced(Replaced(Replaced(text, "0 0 0", "500000.01 4000000.02 7"), "12 0 0",
                             "500000.13 4000000.02 7"),
                    "0 0.5 0", "500000.01 4000000.025 7");
  };
  for (const auto& [name, text] : {std::pair{"a.obj", kObj},
                                   {"a.off", kOff},
                                   {"a.ply", kPly},
                                   {"a.stl", kStl},
                                   {"a.n3d", kObj},
                                   {"a.nehe", kNeheText}}) {
    SCOPED_TRACE(name);
    ExpectFarTriangle(Flatten(ReadText(name, moved(text))));
  }
  const Mesh with_stray_point = Flatten(ReadText("a.obj", moved(kObj) + "v 0 0 0\np 4\n"));
  ExpectFarTriangle(with_stray_point);
  ExpectFarTriangle(Flatten(ReadText("written.n3d", N3dText(with_stray_point))));

  const ScratchFolder folder;
  folder.Write("a.coor", moved("3\n1 0 0 0\n2 12 0 0\n3 0 0.5 0\n"));
  ExpectFarTriangle(Flatten(ReadModel(folder.Write("a.poly", "1\npart 1 2 3\n"))));

  const auto doubles = std::bit_cast<std::array<char, 72>>(std::array<double, 9>{
      500000.01, 4000000.02, 7, 500000.13, 4000000.02, 7, 500000.01, 4000000.025, 7});
  ExpectFarTriangle(Flatten(
      ReadText("a.ply", Replaced(BinaryPlyHeader("binary_little_endian"), "float", "double") +
                            std::string(doubles.begin(), doubles.end()) +
                            std::string("\3\0\0\0\0\1\0\0\0\2\0\0\0", 13))));
}

TEST(ReadModel, ANodeFarFromTheOriginKeepsItsMeshsDetail) {
  const Mesh mesh = Flatten(ReadText(
      "a.gltf",
      Replaced(kGltf, R"("mesh": 0)",
               R"("mesh": 0, "scale": [0.0078125, 0.0078125, 1], "translation": [1e9, 4e6, 0])")));
  EXPECT_EQ(mesh.Position(1), (Vec3d{1e9 + 12 / 128.0, 4e6, 0}));
  EXPECT_EQ(mesh.Position(2), (Vec3d{1e9, 4e6 + 0.5 / 128, 0}));
}

TEST(ReadModel, AFileCutAnywhereIsRefused) {
  for (const auto& [name, untidy_name, text] : kTextFiles) {
    for (std::size_t size = 0; size + 1 < text.size(); ++size) {
      ExpectRefused(name, text.substr(0, size), "");
    }
  }
}

TEST(ReadModel, ACoordinateThatIsNotFiniteIsRefused) {
  for (const auto& [name, untidy_name, text] : kTextFiles) {
    for (const char* number : {"nan", "-inf", "1e39"}) {
      ExpectRefused(name, Replaced(text, "12", number), "finite number");
    }
  }
}

TEST(ReadModel, AFileWithNoMeshSaysWhy) {
  ExpectRefused("a.glb", "", "the file is empty");
  ExpectRefused("a.obj", Replaced(kObj, "f", "l"), "the file has no triangles");
  ExpectRefused("a.obj", "\xff\xfe", "the file is empty");
  ExpectRefused("a.stl", " \r\n", "the file is empty");
  ExpectRefused("a.obj", "\xff\xfev", "byte 2: not valid UTF-16");
  ExpectRefused("a.usda", "#usda 1.0", "its format is none that assimp knows");
  EXPECT_THAT([] { ReadModel("absent.obj"); },
              ThrowsMessage<InputError>(StartsWith("absent.obj: cannot read: No such file")));
  EXPECT_THAT([] { ReadSample("BVH/01_01.bvh"); },
              ThrowsMessage<InputError>(HasSubstr("the file has no triangles")));
}

TEST(ReadModel, StrayPointsAndLinesLeaveNoTrace) {
  EXPECT_EQ(Flatten(ReadText("a.obj", std::string(kObj) + "v 9 9 9\np 4\nl 1 4\n")),
            Flatten(ReadText("a.obj", kObj)));
  const std::string with_line = Replaced(kPly, "face 1", "face 2") + "2 0 1\n";
  EXPECT_EQ(Flatten(ReadText("a.ply", with_line)), Flatten(ReadText("a.ply", kPly)));
}

TEST(ReadModel, AnLKeepsItsNotchInAllTwelveOrders) {
  for (int order = 0; order < 12; ++order) {
    std::string obj = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nf";
    for (int i = 0; i < 6; ++i) obj += " " + std::to_string(1 + (order + (order < 6 ? i : -i)) % 6);
    EXPECT_EQ(AreaOf(Flatten(ReadText("l.obj", obj))), 3) << obj;
  }
}

TEST(ReadModel, AnOffFaceMayHaveManyCorners) {
  std::string off = "OFF12 1 0\n0 2 0\n";
  for (int x = 0; x <= 10; ++x) off += std::to_string(x) + " 0 0\n";
  EXPECT_EQ(AreaOf(Flatten(ReadText("a.off", off + "12 0 1 2 3 4 5 6 7 8 9 10 11"))), 10);
}

TEST(ReadModel, NormalsAndTextureCoordinatesAreKept) {
  const Mesh obj = Flatten(ReadText("a.obj",
                                    "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt .25 .5\nvt 1\nvn 0 0 4\n"
                                    "f 1/1/1 2/2/1 3/2/1\n"));
  EXPECT_THAT(obj.uvs, ElementsAre(Vec2{0.25, 0.5}, Vec2{1, 0}, Vec2{1, 0}));
  EXPECT_EQ(obj.normals, std::vector(3, Vec3{0, 0, 1}));
  EXPECT_EQ(Flatten(ReadText("a.off",
                             "STNOFF 3 1 0\n0 0 0 0 0 4 .25 .5\n1 0 0 0 0 4 1 0\n0 1 0 0 0 4 1 0\n"
                             "3 0 1 2\n")),
            obj);
  EXPECT_TRUE(Flatten(ReadText("a.stl", Replaced(kStl, "0 0 1", "0 0 0"))).normals.empty());
}

TEST(ReadModel, OneFigureHasTheSameSurfaceInFourFormats) {
  const MeshStatistics expected = StatisticsOf(Flatten(ReadSample("STL/Wuson.stl")));
  EXPECT_EQ(expected.triangles, 3732U);  // As the headers of the OFF and PLY files say.
  for (const char* name : {"OBJ/WusonOBJ.obj", "PLY/Wuson.ply", "OFF/Wuson.off"}) {
    EXPECT_EQ(StatisticsOf(Flatten(ReadSample(name))), expected) << name;
  }
}

TEST(ReadModel, AUnitCubeIsClosedInEveryFormat) {
  for (const char* name : {"OBJ/testmixed.obj", "OFF/formatDetection", "PLY/cube_binary.ply",
                           "glTF2/BoxTextured-glTF/BoxTextured.gltf",
                           "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb"}) {
    const Mesh cube = Flatten(ReadSample(name));
    EXPECT_EQ(StatisticsOf(cube), (MeshStatistics{.vertices = 8, .triangles = 12, .edges = 18}));
    EXPECT_NEAR(VolumeOf(cube), 1, 1e-6) << name;
  }
}

TEST(ReadModel, GltfNodesAreKeptAndShareAMesh) {
  const ScratchFolder folder;
  const auto floats =
      std::bit_cast<std::array<char, 36>>(std::array<float, 9>{0, 0, 0, 1, 0, 0, 0, 1, 0});
  folder.Write("é b.BIN", {floats.data(), floats.size()});
  const std::string gltf = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "arm", "mesh": 0, "translation": [0, 0, 5], "children": [1]},
              {"name": "hand", "mesh": 0, "scale": [-2, 1, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "%C3%A9%20b.BIN", "byteLength": 36}]})";
  const Model model = ReadModel(folder.Write("a.gltf", "\xef\xbb\xbf" + gltf));
  EXPECT_EQ(model.meshes.size(), 1U);
  EXPECT_EQ(model.nodes.at(1).name, "hand");
  EXPECT_EQ(model.nodes.at(1).parent, 0U);
  const Mesh mesh = Flatten(model);
  EXPECT_EQ(mesh.positions.at(4), (Vec3{-2, 0, 5}));
  EXPECT_EQ(AreaNormal(mesh, mesh.triangles.at(1)), (Vec3d{0, 0, 2}));
}

TEST(ReadModel, A3mfMayHaveAThumbnail) {
  EXPECT_THAT(
      Flatten(ReadModel(GNOMON_SOURCE_DIR "/reference/mesh/testdata/thumbnail.3mf")).positions,
      testing::ElementsAre(Vec3{0, 0, 0}, Vec3{3, 0, 0}, Vec3{0, 2, 0}));
}

TEST(ReadModel, ASkinKeepsItsJointsAndWeights) {
  const Model model = ReadSample("glTF2/simple_skin/simple_skin.gltf");
  ASSERT_EQ(model.joints.size(), 2U);
  EXPECT_EQ(model.nodes[model.joints[1].node].parent, model.joints[0].node);
  const Mesh& strip = model.meshes.at(0);
  for (std::size_t vertex = 0; vertex < strip.positions.size(); ++vertex) {
    // The second joint's share grows from 0 at y = 0 to 1 at y = 2.
    const float share = strip.positions[vertex].y / 2;
    const Influences& influences = strip.influences.at(vertex);
    EXPECT_TRUE(share == 0.5 || influences.joints[0] == (share > 0.5 ? 1U : 0U)) << share;
    EXPECT_EQ(influences.weights[0], std::max(share, 1 - share));
  }
  EXPECT_EQ(model.joints[0].inverse_bind, Translation({-0.5, -1, 0}));
}

}  // namespace
}  // namespace gnomon
