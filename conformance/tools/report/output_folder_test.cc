#include <gmock/gmock.h>

#include "conformance/run/goldens/hash.h"
#include "conformance/run/goldens/test_support.h"
#include "conformance/tools/report/output_folder.h"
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
    files.erase(".gnomon-run");
    files.erase(".gnomon-render");
    return files;
  }

  ScratchFolder scratch;
  std::filesystem::path path = scratch.path() / "out";
};

TEST_F(Output, ReplacesTheEarlierRunAndKeepsTheUsersFiles) {
  Produce({{"a", "1"}, {"b", "1"}, {"images/x/c", "1"}});
  scratch.Write("out/notes", "mine");
  scratch.Write("out/b", "edited");
  Produce({{"a", "2"}});
  EXPECT_EQ(Visible(), (Files{{"a", "2"}, {"b", "edited"}, {"notes", "mine"}}));
  EXPECT_FALSE(exists(path / "images"));
}

TEST_F(Output, LeavesAnotherCommandsFiles) {
  Produce({{"a", "1"}}, "render");
  Produce({{"b", "2"}});
  EXPECT_EQ(Visible(), (Files{{"a", "1"}, {"b", "2"}}));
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
  Produce({{"edited", "1"}, {"images/x/a", "1"}});
  EXPECT_NO_THROW(Claiming("images/x/")());
  scratch.Write("out/edited", "2");
  scratch.Write("out/images/x/b", "mine");
  create_symlink(scratch.path(), path / "link");
  for (const char* claim : {"edited", "edited/a/", "images/x/", "images", "link", "link/a/"}) {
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

TEST_F(Output, ALedgerCannotReachOutsideItsFolder) {
  Produce({{"a", "1"}});
  const std::filesystem::path outside = scratch.Write("outside", "mine");
  create_symlink(scratch.path(), path / "link");
  std::string ledger = ReadFile(path / ".gnomon-run");
  for (const std::string name : {"../outside", "link/outside", outside.c_str()}) {
    ledger.append(HashBytes("mine")).append(" ").append(name).append("\n");
  }
  scratch.Write("out/.gnomon-run", ledger);
  Produce({});
  EXPECT_EQ(ReadFile(outside), "mine");
}

}  // namespace
}  // namespace gnomon
