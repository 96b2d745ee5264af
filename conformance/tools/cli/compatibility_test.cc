// Files that version 0.1.0 wrote or read still open, and give what they gave.
// testdata/0.1.0/README.md has the commands that made them.
#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

using testing::HasSubstr;

class FirstRelease : public ProgramTest {
 protected:
  FirstRelease() {
    std::filesystem::copy(GNOMON_SOURCE_DIR "/conformance/tools/cli/testdata/0.1.0", scratch.path(),
                          std::filesystem::copy_options::recursive);
  }

  static Words RunWith(const Words& options) {
    Words words{"run", "scenes", "--goldens", "goldens", "--driver", "reference", "--no-diagnosis"};
    words.insert(words.end(), options.begin(), options.end());
    return words;
  }
};

TEST_F(FirstRelease, ScenesAndFramesMatchTheirGoldens) {
  EXPECT_EQ(Gnomon({"goldens", "check", "scenes", "--goldens", "goldens"}), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("3 of 3 cases match"));
  EXPECT_EQ(Gnomon(RunWith({})), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("3 cases: 3 pass"));
}

TEST_F(FirstRelease, ABaselineStillHolds) {
  Words words{"run",      "ties.shared.*",   "clear.native.d3d9.*",
              "--driver", "osmesa:softpipe", "--no-diagnosis"};
  EXPECT_EQ(Gnomon(words), 1) << out << err;
  words.insert(words.end(), {"--baseline", "baseline.txt"});
  EXPECT_EQ(Gnomon(words), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("0 changed from the baseline"));
}

TEST_F(FirstRelease, ResultsAreComparedAndMerged) {
  Gnomon(RunWith({"--inject", "F3"}));
  EXPECT_EQ(Gnomon({"report", "diff", "report", "gnomon-out"}), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("differ in 0 of 3 cases"));
  EXPECT_EQ(Gnomon({"report", "merge", "report"}), 1) << out << err;
  EXPECT_THAT(Contents("gnomon-merged/results.json"),
              HasSubstr("gnomon run scenes/box.json --driver reference"));
}

TEST_F(FirstRelease, AnOutputFolderIsReplacedButForTheUsersFiles) {
  scratch.Write("report/notes.txt", "mine");
  ASSERT_EQ(Gnomon(RunWith({"--out", "report"})), 0) << out << err;
  using testing::Key;
  EXPECT_THAT(FilesIn(scratch.path() / "report"),
              testing::ElementsAre(Key(".gnomon-files"), Key("index.html"), Key("junit.xml"),
                                   Key("notes.txt"), Key("results.json")));
  EXPECT_THAT(Contents("report/results.json"), HasSubstr(R"("pass": 3)"));
}

TEST_F(FirstRelease, AnOutputFolderHoldsNoScenes) {
  std::filesystem::rename(scratch.path() / "report", scratch.path() / "scenes/report");
  EXPECT_EQ(Gnomon(RunWith({})), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("3 cases: 3 pass"));
}

}  // namespace
}  // namespace gnomon
