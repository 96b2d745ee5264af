// Damage that assimp would take for geometry or crash on, sound files that it would misread, and
// the limits.
#include <array>
#include <bit>
#include <string>

#include "reference/mesh/measures.h"
#include "reference/mesh/mesh_limits.h"
#include "reference/mesh/reader_test.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string Repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

TEST(ReadModel, DamageIsNamedWithItsPlace) {
  ExpectRefused("a.obj", std::string(kObj) + "f 1 2", "line 5: the face is cut short");
  ExpectRefused("a.obj", "v 1 2\r\n" + std::string(kObj), "line 1: the line is cut short");
  ExpectRefused("a.obj", Replaced(kObj, "12", "l2"), "line 2: expected a finite number");
  ExpectRefused("a.obj", Replaced(kObj, "2 3", "2 4"), "line 4: there is no vertex 4");
  ExpectRefused("a.obj", Replaced(kObj, "2 3", "2 -4"), "line 4: there is no vertex -4");
  ExpectRefused("a.obj", Replaced(kObj, "2 3", "2 0/1"), "line 4: there is no vertex 0");
  ExpectRefused("a.obj", Replaced(kObj, "12", "1e39"), "line 2: expected a finite number");
  ExpectRefused("a.ply", Replaced(kPly, "12", "nan"), "vertex 1: a coordinate is not a finite");
  ExpectRefused("a.stl", Replaced(kStl, "endloop", "vertex 1 1 1"),
                "line 8: the facet has 4 vertices");
  ExpectRefused("a.stl", Replaced(kStl, "vertex 12", "vortex 12"),
                "line 8: the facet has 2 vertices");
  ExpectRefused("a.obj", Replaced(kObj, "v 12", "v\u00a012"), "line 2: a no-break space");
  ExpectRefused("a.raw", "group\n0 0 0 1 0 0 0 1\n", "line 2: the line is cut short");
  ExpectRefused("a.stl", kObj, R"(line 1: expected "solid")");
  ExpectRefused("a.gltf", kGltf.substr(0, kGltf.find("\"meshes")), "line 4, column 1");
  ExpectRefused("a.gltf", Replaced(kGltf, "AAEC", "AAED"), "out-of-range indices");
  ExpectRefused("a.gltf", Replaced(kGltf, "mesh\": 0", "children\": [0]"),
                "nodes[0]: it is its own descendant");
  ExpectRefused("a.off", Replaced(kOff, "1 2", "1 3"), "line 6: vertex 3 is used, but there are 3");
  ExpectRefused("a.ply", Replaced(kPly, "1 2", "1 3"),
                "face 0 uses vertex 3, but there are only 3");
  ExpectRefused("a.ply", Replaced(kPly, "face 1", "face 2"), "line 13: the file is cut short");
  ExpectRefused("a.ply", Replaced(kPly, "face 1", "face 999999999"),
                "line 7: the file is too short");
}

TEST(ReadModel, ASampleOfEachFormatWithAnEndIsRefusedWhenCut) {
  for (const std::filesystem::path name :
       {"3DS/CameraRollAnim.3ds", "AC/Wuson.ac", "ASE/ThreeCubesGreen.ASE", "COB/molecule.cob",
        "Collada/cube_triangulate.dae", "DXF/PinkEggFromLW.dxf", "FBX/box.fbx",
        "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", "MD5/SimpleCube.md5mesh",
        "MDL/MDL (HL1)/unnamed_bones.mdl", "OpenGEX/Example.ogex", "SMD/holy_grailref.smd",
        "STL/Spider_binary.stl", "X/test_cube_text.x", "X3D/HelloX3dTrademark.x3d"}) {
    const std::string whole = ReadFile(SamplePath(name));
    const ScratchFolder folder;
    EXPECT_NO_THROW(ReadModel(folder.Write(name.filename(), whole))) << name;
    for (std::size_t part = 1; part < 7; ++part) {
      EXPECT_THROW(
          ReadModel(folder.Write(name.filename(), whole.substr(0, whole.size() * part / 7))),
          InputError)
          << name << ", " << part << " sevenths";
    }
  }
}

TEST(ReadModel, ObjNumbersMayBeSpeltInAnyWay) {
  const Mesh clean = Flatten(ReadText("a.obj", kObj));
  for (const char* face : {"f 01 02 03", "f -3 -2 -1", "f +1 2.0 3", "f 1// 2// 3//"}) {
    EXPECT_EQ(Flatten(ReadText("a.obj", Replaced(kObj, "f 1 2 3", face))), clean) << face;
  }
  EXPECT_EQ(Flatten(ReadText("a.obj", Replaced(kObj, "0.5", "0,5"))), clean);
  EXPECT_NEAR(
      Flatten(ReadText("a.obj", Replaced(kObj, "12", "1" + std::string(20, '0')))).positions[1].x,
      1e20, 1e14);
}

TEST(ReadModel, ABinaryPlyMayStartItsDataWithALineFeed) {
  const auto x = std::bit_cast<float>(0x3f80000aU);
  const auto floats =
      std::bit_cast<std::array<char, 36>>(std::array<float, 9>{x, 0, 0, 2, 0, 0, 3});
  const std::string ply = BinaryPlyHeader("binary_little_endian") +
                          std::string(floats.begin(), floats.end()) +
                          std::string("\3\0\0\0\0\1\0\0\0\2\0\0\0", 13);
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
  ExpectRefused("a.ply", Replaced(kPly, "0.5", "half"), "line 12: expected a finite number");
}

TEST(ReadModel, AGarbledPlyHeaderIsRefusedWithItsLine) {
  for (const auto& [from, to, cause] :
       {std::array{"float x", "float X", R"(line 3: the element "vertex" has no property "x")"},
        {"property float y", "proprety float y",
         R"(line 5: expected "property", found "proprety")"},
        {"float y", "floaty", R"(line 5: expected "property TYPE NAME")"},
        {"vertex_indices", "vertex_indics", R"(line 7: the element "face" has no list)"},
        {"element vertex 3\n", "", R"(line 3: a "property" comes before any "element")"},
        {"ascii", "text", R"(line 2: PLY has no format "text")"},
        {"ply\n", "", R"(line 1: expected "ply")"}}) {
    ExpectRefused("a.ply", Replaced(kPly, from, to), cause);
  }
  ExpectRefused("a.ply", Replaced(kPly, " int ", " int64 "), "line 8: PLY has no type \"int64\"");
}

TEST(ReadModel, AnStlNeedsItsCoordinatesButNotItsNormals) {
  ExpectRefused("a.stl", Replaced(kStl, "12 0 0", "12 0"), "line 5: the line is cut short");
  EXPECT_EQ(AreaOf(Flatten(ReadText("a.stl", Replaced(kStl, "0 0 1", "-1.#IND00 0 1.#QNAN0")))), 3);
}

TEST(ReadModel, ARawFileMayHaveGroupsColoursAndTextures) {
  EXPECT_EQ(AreaOf(Flatten(
                ReadText("a.raw", "one\n0 0 0 2 0 0 0 1 0 a.png\ntwo\n1 1 1 0 0 0 4 0 0 0 1 0\n"))),
            3);
}

TEST(ReadModel, AnStlMaySpellItsKeywordsInAnyWay) {
  std::string upper(kStl);
  for (char& c : upper) c = static_cast<char>(std::toupper(c));
  for (const std::string& untidy :
       {upper, Replaced(kStl, "\nend", "\nend "), Replaced(kStl, "\nvertex", " vertex")}) {
    EXPECT_EQ(Flatten(ReadText("a.stl", untidy)), Flatten(ReadText("a.stl", kStl))) << untidy;
  }
}

TEST(ReadModel, ABinaryStlHoldsWhatItsHeaderCounts) {
  const std::string stl = ReadFile(SamplePath("STL/Spider_binary.stl"));
  const std::string named_solid = "solid " + stl.substr(6);
  EXPECT_EQ(Flatten(ReadText("a.stl", named_solid + "\r\n")), Flatten(ReadText("a.stl", stl)));
  ExpectRefused("a.stl", named_solid.substr(0, 84 + 50 * 10),
                "cut short: its header counts 1368 triangles, but it holds 10");
  ExpectRefused("a.stl", stl + std::string(50, '\0'), "counts 1368 triangles, but it holds 1369");
}

TEST(MeshLimits, ALargerFileIsRefusedUnread) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.Write("a.obj", kObj);
  std::filesystem::resize_file(path, (std::uintmax_t{2} << 30) + 1);
  EXPECT_THAT([&] { ReadModel(path); }, ThrowsMessage<InputError>(HasSubstr("at most 2 GiB")));
}

TEST(MeshLimits, AHugeCountIsRefusedBeforeAnythingIsAllocated) {
  ExpectRefused("a.off", Replaced(kOff, "3 1 0", "3 33554433 0"),
                "line 2: 33554433 triangles, but the limit is 33554432");
  ExpectRefused("a.off", Replaced(kOff, "3 1 0", "4000000000 1 0"), "a vertex is missing");
  ExpectRefused("a.gltf", Replaced(kGltf, "3, \"type", "4000000000, \"type"),
                "accessors[0]: a count of 4000000000");
  ExpectRefused("a.stl", std::string(80, ' ') + std::string("\0\0\0\xff", 4),
                "counts 4278190080 triangles");
}

TEST(MeshLimits, APolygonMayHaveSoManyCornersAndNoMore) {
  const std::string at_limit = Replaced(kObj, " 3\n", Repeated(" 3", kMaxPolygonCorners - 2));
  EXPECT_EQ(Flatten(ReadText("a.n3d", at_limit)).triangles.size(), kMaxPolygonCorners - 2);
  constexpr const char* kCause = "131073 corners in one polygon, but the limit is 131072";
  for (const char* name : {"a.n3d", "a.obj"}) ExpectRefused(name, at_limit + " 3", kCause);
  ExpectRefused(
      "a.ply",
      Replaced(Replaced(kPly, "uchar", "int"), "3 0 1 2", "131073" + Repeated(" 1", 131073)),
      kCause);
}

// Each node but the last has the next one as its children.
std::string GltfChain(std::size_t levels, std::size_t children) {
  std::string nodes;
  for (std::size_t next = 1; next < levels; ++next) {
    const std::string child = std::to_string(next);
    nodes += R"({"children": [)" + child + Repeated("," + child, children - 1) + "]},";
  }
  return Replaced(kGltf, R"({"mesh")", nodes + R"({"mesh")");
}

TEST(MeshLimits, NodesMayNestSoDeepAndNoDeeper) {
  EXPECT_EQ(AreaOf(Flatten(ReadText("a.gltf", GltfChain(kMaxNodeLevels, 1)))), 3);
  constexpr const char* kCause = "1025 levels of nesting, but the limit is 1024";
  ExpectRefused("a.gltf", GltfChain(kMaxNodeLevels + 1, 1), kCause);
  ExpectRefused("a.gltf", Repeated("[", 100'000), kCause);
  ExpectRefused("a.dae", "<COLLADA>" + Repeated("<node>", 100'000), kCause);
  ExpectRefused("a.x", "xof 0303txt 0032\n" + Repeated("Frame a {\n", 100'000), kCause);
  ExpectRefused("a.gltf", GltfChain(40, 2), "1048577 nodes, but the limit is 1048576");
}

}  // namespace
}  // namespace gnomon
