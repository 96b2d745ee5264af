// The .coor and .poly pair, and NeHe's format.
#include "reference/mesh/reader_test.h"
#include "reference/mesh/test_support.h"

namespace gnomon {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// A dart of area 1.5, which a fan from its first corner would cover with 4.5.
constexpr std::string_view kCoor = "4\n1,0,0,0\n2, 3, 1.5, 0\n3,0,3,0\n4,2,1.5,0\n";
constexpr std::string_view kPoly = "1\nfin.02  1 2 3 4 \n";

Mesh ReadPair(std::string_view coor, std::string_view poly) {
  const ScratchFolder folder;
  folder.Write("a.poly", poly);
  return Flatten(ReadModel(folder.Write("a.coor", coor)));
}

TEST(CoorPoly, AConcavePolygonIsCoveredOnce) { EXPECT_EQ(AreaOf(ReadPair(kCoor, kPoly)), 1.5); }

TEST(CoorPoly, APolygonMayHaveAnySize) {
  // A saw on a base line: each unit of its length is 2 high on average.
  constexpr int kLength = 2000;
  std::string coor =
      std::to_string(kLength + 3) + "\n1,0,0,0\n2," + std::to_string(kLength) + ",0,0\n";
  std::string poly = "1\nsaw 1 2";
  for (int i = 0; i <= kLength; ++i) {
    coor += std::to_string(i + 3) + "," + std::to_string(kLength - i) +
            (i % 2 == 0 ? ",1,0\n" : ",3,0\n");
    poly += " " + std::to_string(i + 3);
  }
  EXPECT_EQ(AreaOf(ReadPair(coor, poly)), 2 * kLength);
}

TEST(CoorPoly, EitherNameAndUntidyFilesGiveTheSameMesh) {
  const Mesh mesh = ReadPair(kCoor, kPoly);
  const auto untidy = [](std::string_view text) {
    return "\xef\xbb\xbf" + Replaced(text, "\n", "\t\r\n\r\n");
  };
  EXPECT_EQ(ReadPair(untidy(kCoor), untidy(kPoly)), mesh);
  EXPECT_EQ(ReadPair(Replaced(Replaced(kCoor, ",", ";"), ".", ","), kPoly), mesh);
  const ScratchFolder folder;
  const std::filesystem::path poly = folder.Write("a.b.poly", kPoly);
  EXPECT_THAT([&] { ReadModel(poly); },
              ThrowsMessage<InputError>(HasSubstr("a.b.coor, is missing")));
  folder.Write("a.b.Coor", kCoor);
  EXPECT_EQ(Flatten(ReadModel(poly)), mesh);
}

TEST(CoorPoly, DamageIsRefusedWithItsFileAndLine) {
  for (const auto& damage :
       {std::array{"4\n1,", "4000000000\n1,", "a.coor: line 5: the file is cut short: vertex 5"},
        {"4\n1,", "3\n1,", "a.coor: line 5: the first line counts 3"},
        {"4\n1,", "1,", "a.coor: line 1: expected only the count"},
        {"3,0,3", "7,0,3", "a.coor: line 4: expected vertex 3, found 7"},
        {"2,1.5", "2,1,5", "a.coor: line 5: expected the 4 values"},
        {"2,1.5", "2,nan", "a.coor: line 5: expected a finite number"},
        {"1\nfin", "2\nfin", "a.poly: line 2: the file is cut short: polygon 2 of 2"},
        {"2 3 4", "2", "a.poly: line 2: expected a name and at least 3"},
        {"2 3 4", "2 3 5", "a.poly: line 2: there is no vertex 5"},
        {"1\nfin.02  1 2 3 4", "0", "a.poly: the file has no triangles"}}) {
    EXPECT_THAT(
        [&] {
          ReadPair(Replaced(kCoor, damage[0], damage[1]), Replaced(kPoly, damage[0], damage[1]));
        },
        ThrowsMessage<InputError>(HasSubstr(damage[2])));
  }
}

constexpr std::string_view kNehe =
    "4\n0 0 0\n3 0 0\n0 2 0\n0 0 1\n4\n"
    "1 3 2  0 0 -1  0 0 -1  0 0 -1\n1 2 4  0 -1 0  0 -1 0  0 -1 0\n"
    "1 4 3  -1 0 0  -1 0 0  -1 0 0\n2 3 4  2 0 0  0 0.5 0  0 0 1";

TEST(Nehe, NormalsBelongToCornersAndLineBreaksMeanNothing) {
  const Mesh mesh = Flatten(ReadText("a.txt", kNehe));
  EXPECT_EQ(VolumeOf(mesh), 1);
  EXPECT_TRUE(NormalsAgreeWithWinding(mesh));
  EXPECT_EQ(mesh.normals.at(mesh.triangles.at(3)[1]), (Vec3{0, 1, 0}));
  EXPECT_EQ(Flatten(ReadText("a.nehe", Replaced(kNehe, "\n", " "))), mesh);
  EXPECT_EQ(Flatten(ReadText("A.TXT", "\xef\xbb\xbf\r\n" + Replaced(kNehe, " ", "\r\n"))), mesh);
}

TEST(Nehe, NormalsMayBeLeftOut) {
  const Mesh mesh = Flatten(ReadText("a.txt", "4 0 0 0 2 0 0 2 2 0 0 2 0 2 1 2 3 1 3 4"));
  EXPECT_EQ(AreaOf(mesh), 4);
  EXPECT_TRUE(mesh.normals.empty());
}

TEST(Nehe, DamageIsRefused) {
  for (std::size_t size = 0; size < kNehe.size(); ++size) {
    ExpectRefused("a.txt", kNehe.substr(0, size), "");
  }
  ExpectRefused("a.txt", std::string(kNehe) + " 1", "line 6: 4 faces take 48 numbers");
  ExpectRefused("a.txt", Replaced(kNehe, "1 4 3", "1 5 3"), "line 9: there is no vertex 5");
  ExpectRefused("a.txt", Replaced(kNehe, "3 0 0", "3 inf 0"), "line 3: expected a finite number");
  ExpectRefused("a.txt", "4000000000 1 2 3", "a point is missing");
}

TEST(Nehe, OtherFormatsInATxtFileAreLeftToAssimp) {
  EXPECT_EQ(AreaOf(Flatten(ReadText("a.txt", "OFF\n3 1 0\n0 0 0\n2 0 0\n0 1 0\n3 0 1 2\n"))), 1);
}

}  // namespace
}  // namespace gnomon
