#include <gmock/gmock.h>

#include "conformance/run/goldens/test_support.h"
#include "conformance/run/output/output.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

using Files = std::map<std::string, std::string>;

class Output : public testing::Test {
 protected:
  void Produce(const Files& files, const std::string& command = "run") const {
    OutputFolder folder(path, command, {});
    for (const auto& [name, bytes] : files) folder.Write(name, bytes);
    folder.Commit();
  }

  auto Claiming(const std::string& claim) const {
    return [this, claim] { const OutputFolder folder(path, "run", {claim}); };
  }

  Files Visible() const {
    Files files = FilesIn(path);
    files.erase(".gnomon-files");
    return files;
  }

  ScratchFolder scratch;
  std::filesystem::path path = scratch.path() / "out";
};

TEST_F(Output, ReplacesTheEarlierRunAndKeepsTheUsersFiles) {
  Produce({{"a", "1"}, {"b", "1"}, {"images/x/c", "1"}});
  scratch.Write("out/notes", "mine");
  Produce({{"a", "2"}});
  EXPECT_EQ(Visible(), (Files{{"a", "2"}, {"notes", "mine"}}));
  EXPECT_FALSE(exists(path / "images"));
}

TEST_F(Output, LeavesAnotherCommandsFiles) {
  Produce({{"a", "1"}}, "render");
  Produce({{"b", "2"}});
  EXPECT_EQ(Visible(), (Files{{"a", "1"}, {"b", "2"}}));
  EXPECT_THAT(Claiming("a"), IsRefused("is in the way"));
}

TEST_F(Output, ANameThatIsNoLongerWrittenIsTheUsersAgain) {
  Produce({{"a", "1"}});
  Produce({{"b", "1"}});
  scratch.Write("out/a", "mine");
  Produce({});
  EXPECT_EQ(FilesIn(path), (Files{{"a", "mine"}}));
}

TEST_F(Output, TakesOverTheListsOfTheFirstRelease) {
  Produce({{"a b", "1"}, {"picture", "1"}, {"mesh", "1"}});
  const std::string start =
      "# The files that gnomon wrote here, and may replace.\n0123456789abcdef ";
  scratch.Write("out/.gnomon-run", start + "a b\n");
  scratch.Write("out/.gnomon-render", start + "picture\n");
  scratch.Write("out/.gnomon-files", start + "mesh\n");
  Produce({{"c", "2"}});
  EXPECT_EQ(Visible(), (Files{{"c", "2"}, {"mesh", "1"}, {"picture", "1"}}));
  Produce({}, "render");
  EXPECT_EQ(Visible(), (Files{{"c", "2"}, {"mesh", "1"}}));
}

TEST_F(Output, ChangesNothingUntilItCommits) {
  OutputFolder(path, "run", {}).Write("a", "0");
  EXPECT_FALSE(exists(path));
  Produce({{"a", "1"}});
  OutputFolder(path, "run", {}).Write("a", "2");
  EXPECT_EQ(Visible(), (Files{{"a", "1"}}));
}

TEST_F(Output, ClearsUpAfterARunThatWasKilled) {
  create_directories(path / ".gnomon-run-unfinished");
  scratch.Write("out/.gnomon-run-unfinished/b", "0");
  Produce({{"a", "1"}});
  EXPECT_EQ(Visible(), (Files{{"a", "1"}}));
}

TEST_F(Output, RefusesAClaimOnAnythingThatItDidNotWrite) {
  Produce({{"images/x/a", "1"}});
  EXPECT_NO_THROW(Claiming("images/x/")());
  scratch.Write("out/mine", "2");
  scratch.Write("out/images/x/b", "mine");
  create_symlink(scratch.path(), path / "link");
  for (const char* claim : {"mine", "mine/a/", "images/x/", "images", "link", "link/a/"}) {
    EXPECT_THAT(Claiming(claim), IsRefused("is in the way")) << claim;
  }
}

TEST_F(Output, KeepsAFileThatAppearsDuringTheRun) {
  OutputFolder folder(path, "run", {"a"});
  folder.Write("a", "1");
  scratch.Write("out/a", "mine");
  EXPECT_THAT([&] { folder.Commit(); }, IsRefused("out/a: is in the way"));
  EXPECT_EQ(ReadFile(path / "a"), "mine");
}

TEST_F(Output, RefusesAFolderInUse) {
  const OutputFolder first(path, "run", {});
  EXPECT_THAT(Claiming("a"), IsRefused("another gnomon is writing here"));
}

TEST_F(Output, AListCannotReachOutsideItsFolder) {
  Produce({{"a", "1"}});
  const std::filesystem::path outside = scratch.Write("outside", "mine");
  create_symlink(scratch.path(), path / "link");
  std::string list = ReadFile(path / ".gnomon-files");
  for (const std::string name : {"../outside", "link/outside", outside.c_str()}) {
    list.append("run ").append(name).append("\n");
  }
  scratch.Write("out/.gnomon-files", list);
  Produce({});
  EXPECT_EQ(ReadFile(outside), "mine");
}

TEST(OutputFile, IsWrittenThroughALinkButNeverThroughOneToAnOpenStream) {
  const ScratchFolder scratch;
  std::filesystem::create_symlink("new.txt", scratch.path() / "dangling");
  WriteOutputFile(scratch.path() / "dangling", "bytes");
  EXPECT_EQ(ReadFile(scratch.path() / "new.txt"), "bytes");

  std::FILE* stream = std::fopen((scratch.path() / "new.txt").c_str(), "a");
  std::filesystem::create_symlink("/proc/self/fd/" + std::to_string(fileno(stream)),
                                  scratch.path() / "stream");
  EXPECT_THROW(WriteOutputFile(scratch.path() / "stream", "other"), InputError);
  EXPECT_EQ(std::fclose(stream), 0);
  EXPECT_EQ(ReadFile(scratch.path() / "new.txt"), "bytes");
}

}  // namespace
}  // namespace gnomon
