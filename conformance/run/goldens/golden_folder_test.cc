#include <gmock/gmock.h>

#include "conformance/run/goldens/golden_folder.h"
#include "conformance/run/goldens/png.h"
#include "conformance/run/goldens/test_support.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::Key;
using testing::Optional;
using testing::StartsWith;

constexpr const char* kStencil = "ops/ops.a.end.stencil.png";

class Goldens : public testing::Test {
 protected:
  void SetUp() override { Update("ops.a", ClearedFrame(7)); }

  GoldenFolder Open() const { return GoldenFolder(scratch.path()); }
  std::optional<std::string> Check() const { return Open().Check("ops.a", ClearedFrame(7)); }

  GoldenChange Update(const std::string& name, const Frame& frame) const {
    GoldenChange change = Open().Plan(name, frame).value();
    Open().Apply({change}, StagingFolder(scratch.path(), "goldens"));
    return change;
  }

  ScratchFolder scratch;
};

TEST_F(Goldens, HoldColourAndRawStencilInTheGroupsFolder) {
  EXPECT_THAT(FilesIn(scratch.path()),
              ElementsAre(Key("manifest.txt"), Key("ops/ops.a.end.color.png"), Key(kStencil)));
  EXPECT_EQ(ReadPng<std::uint8_t>(scratch.path() / kStencil), Image<std::uint8_t>::Filled(8, 4, 7));
  EXPECT_EQ(Check(), std::nullopt);
  EXPECT_FALSE(Open().Plan("ops.a", ClearedFrame(7)));
}

TEST_F(Goldens, TellAMissingGoldenFromAChangedFrame) {
  EXPECT_THAT(Open().Check("ops.b", ClearedFrame(7)), Optional(StartsWith("missing golden")));
  EXPECT_THAT(Open().Check("ops.a", ClearedFrame(8)), Optional(StartsWith("changed frame")));
}

TEST_F(Goldens, NameThePlaneThatTheOracleNowDrawsOtherwise) {
  Manifest manifest = ReadManifest(scratch.path() / "manifest.txt");
  manifest.cases.at("ops.a").planes.at("end.depth") = "0123456789abcdef";
  scratch.Write("manifest.txt", FormatManifest(manifest));
  EXPECT_THAT(Check(), Optional(AllOf(StartsWith("changed image"), EndsWith("end.depth"))));
}

TEST_F(Goldens, ABrokenRepaintedOrLostImageIsDamageThatAnUpdateRepairs) {
  scratch.Write(kStencil, "rubbish");
  EXPECT_THAT(Check(), Optional(testing::ContainsRegex("^damaged golden: .*png: damaged PNG")));
  scratch.Write(kStencil, EncodePng(Image<std::uint8_t>::Filled(8, 4, 6)));
  EXPECT_THAT(Check(), Optional(EndsWith("its pixels are not those that the manifest lists")));
  std::filesystem::remove(scratch.path() / kStencil);
  EXPECT_THAT(Check(), Optional(EndsWith("No such file or directory")));

  EXPECT_EQ(Update("ops.a", ClearedFrame(7)).summary, "restored damaged images");
  EXPECT_EQ(Check(), std::nullopt);
}

TEST_F(Goldens, AnUpdateRewritesOnlyWhatChanged) {
  const GoldenChange change = Update("ops.a", ClearedFrame(8));
  EXPECT_EQ(change.summary, "changed frame, end.stencil");
  EXPECT_THAT(change.pngs, ElementsAre(Key(scratch.path() / kStencil)));
}

TEST_F(Goldens, AnUpdateRemovesOnlyStaleFilesThatTheManifestLists) {
  scratch.Write("ops/ops.a.end.depth.png", "mine");
  Frame frame = ClearedFrame(7);
  std::get<Capture>(frame.commands.back()).planes.color = false;
  Update("ops.a", frame);
  EXPECT_THAT(FilesIn(scratch.path() / "ops"),
              ElementsAre(Key("ops.a.end.depth.png"), Key("ops.a.end.stencil.png")));

  Open().Apply({{.name = "ops.a"}}, StagingFolder(scratch.path(), "goldens"));
  EXPECT_THAT(FilesIn(scratch.path() / "ops"), ElementsAre(Key("ops.a.end.depth.png")));
  EXPECT_THAT(Open().Names(), testing::IsEmpty());
}

TEST_F(Goldens, AnUnlistedFileIsAdoptedIfRightAndNeverOverwritten) {
  std::filesystem::remove(scratch.path() / "manifest.txt");
  EXPECT_THAT([&] { Update("ops.a", ClearedFrame(8)); }, IsRefused("is in the way"));
  EXPECT_THAT(Update("ops.a", ClearedFrame(7)).pngs, testing::IsEmpty());
}

TEST_F(Goldens, AManifestMayHaveAByteOrderMarkAndCrlf) {
  std::string text = "\xef\xbb\xbf";
  for (const char c : ReadFile(scratch.path() / "manifest.txt")) {
    text += c == '\n' ? " \r\n" : std::string(1, c);
  }
  scratch.Write("manifest.txt", text);
  EXPECT_EQ(Check(), std::nullopt);
}

TEST_F(Goldens, ADamagedManifestIsRefusedWithItsLine) {
  const auto opening = [&](const std::string& text) {
    scratch.Write("manifest.txt", text);
    return [&] { Open(); };
  };
  const std::string header = "gnomon goldens version 1\n";
  const std::string line = "a frame 0123456789abcdef\n";
  EXPECT_THAT(opening(""), IsRefused("manifest.txt: the file is empty"));
  EXPECT_THAT(opening("gnomon goldens version 2\n"), IsRefused("manifest.txt:1: expected"));
  EXPECT_THAT(opening(header + "a frame 0123"), IsRefused("manifest.txt:2: expected"));
  EXPECT_THAT(opening(header + "../" + line), IsRefused("manifest.txt:2: expected"));
  EXPECT_THAT(opening(header + line + line), IsRefused("manifest.txt:3: a frame is listed twice"));
}

}  // namespace
}  // namespace gnomon
