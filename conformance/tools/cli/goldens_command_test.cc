#include <regex>

#include "conformance/run/goldens/png.h"
#include "conformance/tools/cli/program_test.h"
#include "reference/base/folders.h"

namespace gnomon {
namespace {

using testing::HasSubstr;

constexpr const char* kOddName = "scenes/level 1/50% héll.JSON";

class OwnGoldens : public ProgramTest {
 protected:
  void SetUp() override {
    CreateFolder(scratch.path() / "scenes/level 1");
    scratch.Write("scenes/box.json", kBoxScene);
    scratch.Write(kOddName, R"({"size": [8, 4]})");
    scratch.Write("scenes/.draft.json", "{");
    ASSERT_EQ(Goldens("update"), 0) << err;
    ASSERT_THAT(out, HasSubstr("2 updated"));
  }

  int Goldens(const std::string& action, const std::string& scenes = "scenes") {
    return Gnomon({"goldens", action, scenes, "--goldens", "g"});
  }

  int RunScenes(const std::string& scenes = "scenes") {
    return Gnomon({"run", scenes, "--goldens", "g", "--driver", "reference"});
  }

  void ExpectProblem(const std::string& message) {
    EXPECT_EQ(Goldens("check"), 1);
    EXPECT_THAT(out, HasSubstr(message));
    EXPECT_EQ(RunScenes(), 2);
    EXPECT_THAT(out, HasSubstr(message));
    EXPECT_EQ(Gnomon({"run", "scenes", "--driver", "reference"}), 0) << out << err;
    EXPECT_EQ(Goldens("update"), 0) << err;
    EXPECT_EQ(RunScenes(), 0) << out << err;
  }
};

TEST_F(OwnGoldens, HoldHoweverTheFolderIsNamedAndAfterItMoves) {
  for (const std::string& scenes :
       Words{"./scenes/", scratch.path() / "scenes", "scenes/level 1"}) {
    EXPECT_EQ(Goldens("check", scenes), 0) << out << err;
    EXPECT_EQ(RunScenes(scenes), 0) << out << err;
  }
  rename(scratch.path() / "scenes", scratch.path() / "moved");
  EXPECT_EQ(Goldens("check", "moved"), 0) << out << err;
  EXPECT_EQ(RunScenes("moved"), 0) << out << err;
  EXPECT_EQ(Goldens("update", "moved"), 0) << err;
  EXPECT_THAT(Contents("g/manifest.txt"), HasSubstr("scenes ../moved\n"));
}

TEST_F(OwnGoldens, AreCheckedForAFileAloneAndBesideARender) {
  EXPECT_EQ(RunScenes(kOddName), 0) << out << err;
  scratch.Write(kOddName, R"({"size": [8, 5]})");
  EXPECT_EQ(RunScenes(kOddName), 2);
  ASSERT_EQ(Gnomon({"run", kOddName, "--driver", "reference", "--out", "scenes/level 1"}), 0);
  EXPECT_EQ(RunScenes(), 2);
  EXPECT_THAT(out, HasSubstr("changed input"));
}

TEST_F(OwnGoldens, OutliveAnUpdateOfASubfolderAfterAMove) {
  rename(scratch.path() / "scenes", scratch.path() / "moved");
  ExpectRefusal({"goldens", "update", "moved/level 1", "--goldens", "g"}, "name their top folder");
}

TEST_F(OwnGoldens, EachProblemHasItsOwnMessage) {
  scratch.Write("scenes/level 1/box.json", kBoxScene);
  ExpectProblem("missing golden");
  scratch.Write(kOddName, R"({"size": [8, 5]})");
  ExpectProblem("changed input");
  scratch.Write("g/manifest.txt",
                std::regex_replace(Contents("g/manifest.txt"), std::regex("color.color \\w+"),
                                   "color.color 0123456789abcdef"));
  ExpectProblem("changed image");
  RemoveFile(scratch.path() / "g/box.json.color.color.png");
  ExpectProblem("damaged golden");
}

TEST_F(OwnGoldens, AnUpdateShowsBeforeAndAfter) {
  const Rgba8 old =
      ReadPng<Rgba8>(scratch.path() / "g/level 1/50% héll.JSON.color.color.png").at(0, 0);
  scratch.Write(kOddName, R"({"size": [8, 4], "background": [0, 1, 0]})");
  EXPECT_EQ(Goldens("update"), 0) << err;
  const std::string lead = "color.color: 32 of 32 pixels moved; before, after and difference: ";
  ASSERT_THAT(out, HasSubstr(lead));
  const std::string rest = out.substr(out.find(lead) + lead.size());
  const auto picture = ReadPng<Rgba8>(scratch.path() / rest.substr(0, rest.find('\n')));
  EXPECT_EQ(picture.at(0, 0), old);
  EXPECT_EQ(picture.at(picture.width / 2, 0), (Rgba8{0, 255, 0, 255}));
}

TEST_F(OwnGoldens, AnEditedSceneLeadsToWhatMovedAndIsNotTheSuitesError) {
  scratch.Write(kOddName, R"({"size": [8, 4], "background": [0, 1, 0]})");
  const auto goldens = FilesIn(scratch.path() / "g");
  EXPECT_EQ(RunScenes(), 2);
  EXPECT_THAT(out, testing::Not(HasSubstr("suite")));
  EXPECT_THAT(Contents("gnomon-out/index.html"), HasSubstr("Your scenes no longer match"));
  EXPECT_EQ(TakeNextStep(), 1) << err;
  EXPECT_THAT(out,
              HasSubstr("32 of 32 pixels moved; before, after and difference: gnomon-changes/"));
  EXPECT_THAT(out, testing::EndsWith(" goldens update scenes --goldens g\n"));
  EXPECT_EQ(FilesIn(scratch.path() / "g"), goldens);
}

TEST_F(OwnGoldens, ACheckFailsAlikeWhereItCannotWritePictures) {
  scratch.Write(kOddName, R"({"size": [8, 4], "background": [0, 1, 0]})");
  scratch.Write("gnomon-changes", "mine");
  EXPECT_EQ(Goldens("check"), 1);
  EXPECT_THAT(out, HasSubstr("changed input"));
  EXPECT_THAT(err, HasSubstr("warning: no pictures"));
}

TEST_F(OwnGoldens, OnlyThoseOfTheGivenFolderCanBeStale) {
  RemoveFile(scratch.path() / "scenes/box.json");
  EXPECT_EQ(Goldens("update", "scenes/level 1"), 0);
  EXPECT_EQ(out, "0 updated and 1 unchanged in g\n");
  EXPECT_EQ(Goldens("check"), 1);
  EXPECT_THAT(out, HasSubstr("box.json: stale golden"));
  EXPECT_EQ(Goldens("update"), 0);
  EXPECT_EQ(FilesIn(scratch.path() / "g").size(), 2U);
}

TEST_F(OwnGoldens, NeverShareAFolderWithOthers) {
  ExpectRefusal({"goldens", "update", "scenes"}, "need --goldens");
  ExpectRefusal({"goldens", "update", "--goldens", "g"}, "holds the goldens of the scenes in");
  ASSERT_EQ(Gnomon({"goldens", "update", FirstStoredCase(), "--goldens", "ours"}), 0);
  ExpectRefusal({"goldens", "update", "scenes", "--goldens", "ours"}, "gnomon's own cases");
  CreateFolder(scratch.path() / "more");
  ExpectRefusal({"goldens", "update", "more", "--goldens", "g"}, "holds no .json file");
  scratch.Write("more/box.json", kBoxScene);
  ExpectRefusal({"goldens", "update", "more", "--goldens", "g"}, "give more another folder");
}

TEST_F(OwnGoldens, AManifestCannotNameAFileOutsideItsFolder) {
  scratch.Write("g/manifest.txt",
                Contents("g/manifest.txt") + "a/%2e%2e/b frame 0123456789abcdef\n");
  ExpectRefusal({"goldens", "update", "scenes", "--goldens", "g"}, "manifest.txt:");
}

}  // namespace
}  // namespace gnomon
