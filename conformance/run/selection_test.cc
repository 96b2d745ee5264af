#include <gmock/gmock.h>

#include "conformance/run/goldens/test_support.h"
#include "conformance/run/selection.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

using testing::ElementsAre;

std::vector<Case> SelectOfThree(const std::vector<std::string>& arguments) {
  return Select({{.name = "a.x"}, {.name = "a.y.z"}, {.name = "b.x"}}, arguments);
}

auto Named(const std::string& name) { return testing::Field(&Case::name, name); }

auto FileNamed(const std::string& name) {
  return testing::AllOf(Named(name), testing::Field(&Case::origin, Origin::kFile));
}

TEST(Selection, NoArgumentIsEveryCase) { EXPECT_EQ(SelectOfThree({}).size(), 3); }

TEST(Selection, GlobsGiveEachCaseOnceInTheCataloguesOrder) {
  EXPECT_THAT(SelectOfThree({"b.x", "?.x"}), ElementsAre(Named("a.x"), Named("b.x")));
  EXPECT_THAT(SelectOfThree({"a.*"}), ElementsAre(Named("a.x"), Named("a.y.z")));
}

TEST(Selection, AGlobThatMatchesNothingIsRefusedBesideOnesThatDo) {
  EXPECT_THAT([] { SelectOfThree({"a.*", "c.*"}); }, IsRefused("no case matches \"c.*\""));
}

TEST(Selection, AFileSelectsNoStoredCase) {
  const ScratchFolder scratch;
  const std::string path = scratch.Write("FRAME.JSON", FrameText(ClearedFrame(3)));
  const std::vector<Case> selection = SelectOfThree({path, path});
  ASSERT_THAT(selection, ElementsAre(FileNamed(path)));
  EXPECT_EQ(selection[0].build(), ClearedFrame(3));
}

TEST(Selection, AFileMayHaveAnyNameThatMatchesNoCase) {
  const ScratchFolder scratch;
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(scratch.path());
  for (const char* name : {"room.jsonc", "s.txt", "room.scn", "room", "./room"}) {
    scratch.Write(name, FrameText(ClearedFrame(3)));
    EXPECT_THAT(SelectOfThree({name}), ElementsAre(FileNamed(name)));
  }
  for (const char* name : {"b.x", "b*"}) {
    scratch.Write(name, FrameText(ClearedFrame(3)));
    EXPECT_THAT(SelectOfThree({name}), ElementsAre(Named("b.x")));
  }
  std::filesystem::current_path(before);
}

TEST(Selection, ABadFileIsRefusedAtOnce) {
  const ScratchFolder scratch;
  EXPECT_THAT([&] { SelectOfThree({scratch.Write("cut.json", "{")}); }, IsRefused("cut.json"));
  EXPECT_THAT([] { SelectOfThree({"a\nb.json"}); }, IsRefused("control character"));
}

}  // namespace
}  // namespace gnomon
