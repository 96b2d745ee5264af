#include "reference/mesh/model_reader.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <string>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/mesh/measures.h"
#include "reference/mesh/reader_test.h"
#include "reference/mesh/statistics.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

Model ReadSample(const std::string& name) { return ReadModel("/usr/share/assimp/models/" + name); }

// One triangle of area 3 in each text format.
constexpr std::string_view kObj = "v 0 0 0\nv 12 0 0\nv 0 0.5 0\nf 1 2 3\n";
constexpr std::string_view kOff = "OFF\n3 1 0\n0 0 0\n12 0 0\n0 0.5 0\n3 0 1 2\n";
constexpr std::string_view kPly =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
    "0 0 0\n12 0 0\n0 0.5 0\n3 0 1 2\n";
constexpr std::string_view kStl =
    "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 12 0 0\nvertex 0 0.5 0\n"
    "endloop\nendfacet\nendsolid\n";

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
          Replaced(text, "12 ", "+1.2e1 \\\n")}) {
      EXPECT_EQ(Flatten(ReadText(untidy_name, untidy)), clean) << untidy;
    }
  }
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

TEST(ReadModel, DamageIsNamedWithItsPlace) {
  ExpectRefused("a.obj", std::string(kObj) + "f 1 2", "line 5: the face is cut short");
  ExpectRefused("a.obj", "v 1 2\r\n" + std::string(kObj), "line 1: the line is cut short");
  ExpectRefused("a.obj", Replaced(kObj, "12", "l2"), "line 2: expected a finite number");
  ExpectRefused("a.obj", Replaced(kObj, "2 3", "2 4"), "index out of range");
  ExpectRefused("a.off", Replaced(kOff, "1 2", "1 3"), "line 6: vertex 3 is used, but there are 3");
  ExpectRefused("a.ply", Replaced(kPly, "1 2", "1 3"),
                "face 0 uses vertex 3, but there are only 3");
  ExpectRefused("a.ply", Replaced(kPly, "face 1", "face 2"), "line 13: the file is cut short");
  ExpectRefused("a.ply", Replaced(kPly, "face 1", "face 999999999"),
                "line 7: the file is too short");
}

TEST(ReadModel, AFileWithNoMeshSaysWhy) {
  ExpectRefused("a.glb", "", "the file is empty");
  ExpectRefused("a.obj", Replaced(kObj, "f", "l"), "the file has no triangles");
  ExpectRefused("a.obj", "\xff\xfe", "UTF-16");
  ExpectRefused("a.gltf", "{\n", "cannot read as a mesh");
  EXPECT_THAT([] { ReadModel("absent.obj"); },
              ThrowsMessage<InputError>(StartsWith("absent.obj: cannot read: No such file")));
  EXPECT_THAT([] { ReadSample("BVH/01_01.bvh"); },
              ThrowsMessage<InputError>(HasSubstr("the file has no triangles")));
}

TEST(ReadModel, AFileOverTheSizeLimitIsRefusedUnread) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.Write("a.obj", kObj);
  std::filesystem::resize_file(path, (std::uintmax_t{2} << 30) + 1);
  EXPECT_THAT([&] { ReadModel(path); }, ThrowsMessage<InputError>(HasSubstr("at most 2 GiB")));
}

TEST(ReadModel, StrayPointsAndLinesLeaveNoTrace) {
  EXPECT_EQ(Flatten(ReadText("a.obj", std::string(kObj) + "v 9 9 9\np 4\nl 1 4\n")),
            Flatten(ReadText("a.obj", kObj)));
  const std::string with_line = Replaced(kPly, "face 1", "face 2") + "2 0 1\n";
  EXPECT_EQ(Flatten(ReadText("a.ply", with_line)), Flatten(ReadText("a.ply", kPly)));
}

TEST(ReadModel, ABinaryPlyMayStartItsDataWithALineFeed) {
  const auto x = std::bit_cast<float>(0x3f80000aU);
  const auto floats =
      std::bit_cast<std::array<char, 36>>(std::array<float, 9>{x, 0, 0, 2, 0, 0, 3});
  const std::string ply =
      Replaced(kPly.substr(0, kPly.find("0 0 0")), "ascii", "binary_little_endian") +
      std::string(floats.begin(), floats.end()) + std::string("\3\0\0\0\0\1\0\0\0\2\0\0\0", 13);
  EXPECT_THAT(Flatten(ReadText("a.ply", ply)).positions, ElementsAre(Vec3{x}, Vec3{2}, Vec3{3}));
}

TEST(ReadModel, ABinaryPlyCutAnywhereIsRefused) {
  const std::string header =
      Replaced(kPly.substr(0, kPly.find("0 0 0")), "uchar int", "ushort uchar");
  for (const bool big : {false, true}) {
    const std::string ply =
        Replaced(header, "ascii", big ? "binary_big_endian" : "binary_little_endian") +
        std::string(36, '\0') + std::string(big ? "\0\3\0\1\2" : "\3\0\0\1\2", 5);
    EXPECT_EQ(Flatten(ReadText("a.ply", ply)).triangles.size(), 1U);
    for (std::size_t lost = 1; lost <= 41; ++lost) {
      ExpectRefused("a.ply", ply.substr(0, ply.size() - lost), "the file is cut short");
    }
  }
}

TEST(ReadModel, APlyMayHoldRemarksAndSpellIndicesAsFloats) {
  for (const std::string& untidy :
       {Replaced(kPly, "0 1 2", "0.0 1.0 2.0"),
        Replaced(kPly, "3 0 1 2", "3.0e+00 0.0e+00 1.0e+00 2.0e+00"),
        Replaced(kPly, "element vertex", "commentary\nelement vertex")}) {
    EXPECT_EQ(Flatten(ReadText("a.ply", untidy)), Flatten(ReadText("a.ply", kPly))) << untidy;
  }
}

TEST(ReadModel, APlyThatDisagreesWithItsHeaderIsRefused) {
  ExpectRefused("a.ply", Replaced(kPly, "1 2", "x 2"), "line 13: expected a whole number");
  ExpectRefused("a.ply", Replaced(kPly, "float y", "int y"), "line 12: expected a whole number");
  ExpectRefused("a.ply", std::string(kPly) + "3 2 1 0\n", "line 14: the file holds more");
  ExpectRefused("a.ply", Replaced(kPly, "float x", "float X"), "has no property \"x\"");
  ExpectRefused("a.ply", Replaced(kPly, " int ", " int64 "), "line 8: PLY has no type \"int64\"");
}

TEST(ReadModel, AnStlNeedsItsCoordinatesButNotItsNormals) {
  ExpectRefused("a.stl", Replaced(kStl, "12 0 0", "12 0"), "line 5: the line is cut short");
  EXPECT_EQ(AreaOf(Flatten(ReadText("a.stl", Replaced(kStl, "0 0 1", "-1.#IND00 0 1.#QNAN0")))), 3);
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
  folder.Write("a.bin", {floats.data(), floats.size()});
  const std::string gltf = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "arm", "mesh": 0, "translation": [0, 0, 5], "children": [1]},
              {"name": "hand", "mesh": 0, "scale": [-2, 1, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "a.bin", "byteLength": 36}]})";
  const Model model = ReadModel(folder.Write("a.gltf", "\xef\xbb\xbf" + gltf));
  EXPECT_EQ(model.meshes.size(), 1U);
  EXPECT_EQ(model.nodes.at(1).name, "hand");
  EXPECT_EQ(model.nodes.at(1).parent, 0U);
  const Mesh mesh = Flatten(model);
  EXPECT_EQ(mesh.positions.at(4), (Vec3{-2, 0, 5}));
  EXPECT_EQ(AreaNormal(mesh, mesh.triangles.at(1)), (Vec3d{0, 0, 2}));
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
    EXPECT_EQ(influences.joints[0], share > 0.5 ? 1U : 0U);
    EXPECT_EQ(influences.weights[0], std::max(share, 1 - share));
  }
  EXPECT_EQ(model.joints[0].inverse_bind, Translation({-0.5, -1, 0}));
}

}  // namespace
}  // namespace gnomon
