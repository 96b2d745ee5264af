// OBJ, OFF, PLY, RAW and STL, cut files of other formats, and the limits.
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "reference/mesh/mesh.h"
#include "reference/mesh/reader_test.h"
#include "reference/mesh/test_support.h"

// assimp 5.2 leaks its half-read scene when it gives up on a cut file. LeakSanitizer calls this.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:libassimp.so"; }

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
  for (const auto& [text, value] :
       {std::pair{"100000000000000000000", 1e20F}, {"12.3456789", 12.3456789F}}) {
    EXPECT_EQ(Flatten(ReadText("a.obj", Replaced(kObj, "12", text))).positions[1].x, value);
  }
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
  ExpectRefused("a.stl", stl + stl.substr(84, 50), "counts 1368 triangles, but it holds 1369");
}

TEST(ReadModel, ABinaryStlMayBeUncountedPaddedOrStartWithAByteOrderMark) {
  const std::string stl = ReadFile(SamplePath("STL/Spider_binary.stl"));
  const Mesh clean = Flatten(ReadText("a.stl", stl));
  const std::string uncounted = std::string(84, '\0') + stl.substr(84);
  for (const std::string& whole : {stl, uncounted, stl + std::string(128, '\0')}) {
    for (const std::string start : {"", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}) {
      EXPECT_EQ(Flatten(ReadText("a.stl", start + whole.substr(start.size()))), clean);
    }
  }
  ExpectRefused("a.stl", uncounted.substr(0, 200), "counts 0 triangles, but it holds 2");
  ExpectRefused("a.stl", std::string(184, '\0'), "the file has no triangles");
}

TEST(ReadModel, ABackslashContinuesALineOnlyInObjAndN3d) {
  for (const auto& [name, text] :
       {std::pair{"a.obj", Replaced(kObj, "12 ", "12 \\\n")},
        {"a.n3d", Replaced(kObj, "12 ", "12\\\r\n")},
        {"a.stl", "solid C:\\parts\\" + std::string(kStl.substr(5))},
        {"a.ply", Replaced(kPly, "element vertex", "comment C:\\parts\\\nelement vertex")},
        {"a.raw", "parts\\\n0 0 0 12 0 0 0 0.5 0\n"}}) {
    EXPECT_EQ(AreaOf(Flatten(ReadText(name, text))), 3) << name;
  }
}

TEST(ReadModel, AnObjIndexThatNamesNoUvOrNormalIsLeftOut) {
  const auto read = [](const std::string& rest) {
    return Flatten(ReadText("a.obj", Replaced(kObj, "f 1 2 3", rest)));
  };
  const Mesh with_normals = read("vn 0 1 0\nf 1//1 2//1 3//1");
  for (const char* face :
       {"f 1/1/1 2/2/1 3/3/1", "f 1/0/1 2/0/1 3/0/1", "f 1/-1/1 2/-1/1 3/-1/-1"}) {
    EXPECT_EQ(read("vn 0 1 0\n" + std::string(face)), with_normals) << face;
  }
  for (const char* face :
       {"f 1//1 2//1 3//2", "f 1/1 2/1 3/2", "f 1/-2/-2 2/1/1 3/1/1", "f 1 2/1/1 3"}) {
    EXPECT_EQ(read("vt 1 1\nvn 0 1 0\n" + std::string(face)), read("f 1 2 3")) << face;
  }
  EXPECT_EQ(AreaOf(read("vn 0 1 0\nf 1//1 2//1 3//1\nf 1/1/1 3/1/1 2/1/1")), 6);
  const Mesh late = read("vn 0 1 0\nf -3/1/-1 -2/1/-1 -1/1/-1\nvt 1 2\nvn 1 0 0\nv 9 9 9");
  EXPECT_EQ(late.positions, with_normals.positions);
  EXPECT_EQ(late.normals, std::vector(3, Vec3{0, 1, 0}));
  EXPECT_EQ(late.uvs, std::vector(3, Vec2{1, 2}));
}

// An element whose values are all of the type short.
struct PlyPart {
  std::string header;
  std::vector<std::vector<int>> rows;
};

Mesh ReadPly(const std::string& format, const std::vector<PlyPart>& parts) {
  std::string ply = "ply\nformat " + format + " 1.0\n";
  std::string data;
  for (const PlyPart& part : parts) {
    ply += part.header;
    for (const std::vector<int>& row : part.rows) {
      for (const int value : row) {
        std::string bytes{static_cast<char>(value), static_cast<char>(value >> 8)};
        if (format == "binary_big_endian") std::swap(bytes[0], bytes[1]);
        data += format == "ascii" ? std::to_string(value) + " " : bytes;
      }
      if (format == "ascii") data += '\n';
    }
  }
  return Flatten(ReadText("a.ply", ply + "end_header\n" + data));
}

TEST(ReadModel, APlyMayHaveStripsAndOtherElementsInAnyOrder) {
  const std::string list = "\nproperty list short short vertex_indices\n";
  const PlyPart vertices{"element vertex 4\nproperty short x\nproperty short y\nproperty short z\n",
                         {{0, 0, 0}, {3, 0, 0}, {0, 2, 0}, {0, 0, 1}}};
  const PlyPart faces{"element face 4" + list,
                      {{3, 0, 2, 1}, {3, 0, 1, 3}, {3, 0, 3, 2}, {3, 1, 2, 3}}};
  const PlyPart camera{"element camera 1\nproperty short a\n", {{7}}};
  const PlyPart grid{"element range_grid 2" + list, {{3, 0, 1, 2}, {0}}};
  const PlyPart strip{"element tristrips 1" + list, {{6, 0, 2, 1, 3, 0, 2}}};
  const PlyPart restarted{"element tristrips 1" + list, {{10, 0, 2, 1, -1, 1, 2, 3, 0, 1, -1}}};
  const PlyPart joined{"element tristrips 2" + list, {{3, 0, 2, 1}, {7, 1, 1, 1, 3, 0, 2, 2}}};
  const PlyPart last{"element face 1\nproperty short flags" + list, {{9, 3, 1, 2, 3}}};
  for (const char* format : {"ascii", "binary_little_endian", "binary_big_endian"}) {
    int row = 0;
    for (const std::vector<PlyPart>& parts :
         std::vector<std::vector<PlyPart>>{{camera, vertices, faces},
                                           {vertices, camera, grid, faces},
                                           {faces, vertices, camera},
                                           {vertices, strip},
                                           {vertices, restarted},
                                           {joined, vertices, last}}) {
      SCOPED_TRACE(std::string(format) + " " + std::to_string(row++));
      const Mesh tetrahedron = ReadPly(format, parts);
      EXPECT_EQ(tetrahedron.triangles.size(), 4U);
      EXPECT_NEAR(VolumeOf(tetrahedron), 1, 1e-9);
      Vec3d closure;  // Zero if the winding is consistent.
      for (const Triangle& each : tetrahedron.triangles)
        closure = closure + AreaNormal(tetrahedron, each);
      EXPECT_EQ(closure, Vec3d{});
    }
  }
}

TEST(ReadModel, APlyFaceMayHaveTextureCoordinatesOfItsOwn) {
  const std::string header = Replaced(Replaced(kPly, "face 1", "face 2"), "end_",
                                      "property list uchar float texcoord\nend_");
  const Mesh mesh = Flatten(ReadText(
      "a.ply", Replaced(header, "3 0 1 2", "3 0 1 2 6 0 0 1 0 0 1\n3 0 2 1 6 5 5 6 5 5 6")));
  EXPECT_THAT(mesh.uvs,
              ElementsAre(Vec2{0, 0}, Vec2{1, 0}, Vec2{0, 1}, Vec2{5, 5}, Vec2{6, 5}, Vec2{5, 6}));
  EXPECT_EQ(mesh.positions.at(4), (Vec3{0, 0.5, 0}));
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

}  // namespace
}  // namespace gnomon
