// Each command that writes, against each thing that can be wrong with the place it writes to.
#include <sys/file.h>

#include <set>

#include "conformance/os/posix/descriptor.h"
#include "conformance/os/system.h"
#include "conformance/tools/cli/program_test.h"
#include "reference/base/folders.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;

class Outputs : public ProgramTest {
 protected:
  Outputs() {
    scratch.Write("box.json", box);
    scratch.Write("one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    scratch.Write("photo.png", "mine");
    FrameFile("scribble");
  }

  static Words With(Words words, const std::string& last) {
    words.push_back(last);
    return words;
  }

  std::set<fs::path> Entries() const {
    return {fs::recursive_directory_iterator(scratch.path()), {}};
  }

  // The shell sets up `trouble` first. Standard error is a pipe, on which no limit bears.
  void ExpectFailure(const std::string& trouble, const Words& arguments, const std::string& cause,
                     int status = 2) {
    SCOPED_TRACE(trouble + "; " + ShellCommand(arguments));
    const auto before = std::pair(Entries(), FilesIn(scratch.path()));
    Shell("{ (exec 2>&1 >/dev/null; " + trouble + "; exec " + ShellCommand({program}) + " " +
          ShellCommand(arguments) + "); echo $?; } | cat");
    EXPECT_THAT(out, ContainsRegex("gnomon: " + cause + "\n" + std::to_string(status) + "\n$"));
    EXPECT_EQ(std::pair(Entries(), FilesIn(scratch.path())), before);
  }

  void ExpectStandardOutputToBeNeeded(const Words& arguments) {
    ExpectFailure("exec >/dev/full", arguments, "standard output: cannot write: No space left.*");
    ExpectFailure("exec >&-", arguments, "standard output: cannot write: Bad file descriptor");
  }

  // So large that its picture passes `ulimit -f 1`, which is 512 bytes.
  const std::string box =
      std::string(kBoxScene).replace(std::string(kBoxScene).find("64, 48"), 6, "256, 192");
};

struct FolderWriter {
  std::string name;
  std::vector<std::string> words;  // The folder comes next.
  std::string file;                // One that it writes there.
  std::vector<std::string> before{};
};

// Its driver leaves a trace, so a refusal that leaves none came before the work.
constexpr const char* kTracedDriver =
    ": >started; exec '" GNOMON_BINARY_DIR "/tests/scripted_driver'";

std::vector<FolderWriter> FolderWriters() {
  return {
      {"Run",
       {"run", "scribble.json", "--no-diagnosis", "--driver-command", kTracedDriver, "--out"},
       "index.html"},
      {"Fuzz", {"fuzz", "--count", "1", "--driver-command", kTracedDriver, "--out"}, "junit.xml"},
      {"Reduce",
       {"reduce", "scribble.json", "--no-diagnosis", "--driver-command", kTracedDriver, "--out"},
       "report.md"},
      {"Render", {"render", "box.json", "--out"}, "color.png"},
      {"Sequence",
       {"render", "box.json", "--frames", "2", "--driver-command", kTracedDriver, "--out"},
       "frame-00001.png"},
      {"Judge",
       {"judge", "box.json", "--masks", "gnomon-render", "--out"},
       "results.json",
       {"render", "box.json"}},
      {"Merge",
       {"report", "merge", "gnomon-out", "--out"},
       "index.html",
       {"run", "scribble.json", "--driver", "reference"}},
  };
}

class FolderOutputs : public Outputs, public testing::WithParamInterface<FolderWriter> {
 protected:
  void SetUp() override {
    if (!GetParam().before.empty()) {
      ASSERT_EQ(Gnomon(GetParam().before), 0) << err;
    }
  }

  static Words Into(const std::string& folder) { return With(GetParam().words, folder); }

  const std::string file = "out/" + GetParam().file;
};

TEST_P(FolderOutputs, AnUnusablePlaceIsRefusedBeforeTheWork) {
  for (const std::string place : {"photo.png", "box.json", "photo.png/out", "/dev/full"}) {
    ExpectRefusal(Into(place), place + ": cannot make the folder");
  }
  ExpectFailure("ulimit -f 0", Into("new/out"), "new/out/[^ ]+: cannot write: File too large");
  ExpectStandardOutputToBeNeeded(Into("out"));

  CreateFolder(scratch.path() / "out");
  const Descriptor other(open((scratch.path() / "out").c_str(), O_RDONLY | O_CLOEXEC));
  ASSERT_EQ(flock(other.number(), LOCK_EX), 0);
  ExpectRefusal(Into("out"), "out: another gnomon is writing here");
}

TEST_P(FolderOutputs, TheUsersFilesAndAWholeEarlierRunRemain) {
  ASSERT_LE(Gnomon(Into("out")), 1) << err;
  scratch.Write("out/notes.txt", "mine");
  const std::set<fs::path> entries = Entries();
  ASSERT_LE(Gnomon(Into("out")), 1) << err;
  EXPECT_EQ(Entries(), entries);
  EXPECT_EQ(Contents("out/notes.txt"), "mine");

  ExpectFailure("ulimit -f 1", Into("out"), "out/[^ ]+: cannot write: File too large");

  scratch.Write(file, "edited");
  ASSERT_LE(Gnomon(Into("out")), 1) << err;
  EXPECT_NE(Contents(file), "edited");
  RemoveFile(scratch.path() / "out/.gnomon-files");
  ExpectFailure(":", Into("out"), "out/[^ ]+: is in the way.*");
}

INSTANTIATE_TEST_SUITE_P(, FolderOutputs, testing::ValuesIn(FolderWriters()),
                         [](const auto& each) { return each.param.name; });

TEST_F(Outputs, CommandsThatOnlyPrintNeedStandardOutput) {
  for (const Words& words : {Words{"list"}, Words{"faults"}, Words{"frame", "box.json"},
                             Words{"mesh", "one.obj"}, Words{"--help"}, Words{"--version"}}) {
    ExpectStandardOutputToBeNeeded(words);
  }
  scratch.Write("frame.json", "");
  ExpectFailure("ulimit -f 0; exec >frame.json", {"frame", "box.json"},
                "standard output: cannot write: File too large");
}

TEST_F(Outputs, ARunWhoseReaderLeavesStopsAndKeepsItsResults) {
  // The driver starts only when the reader has gone.
  const std::string driver = "until [ -e gone ]; do sleep 0.01; done; exec " + scripted;
  Shell("{ { " +
        ShellCommand({"env", "--default-signal", program, "run", "scribble.json", FrameFile("hang"),
                      "--driver-command", driver}) +
        "; echo $? >status; } | { exec <&-; : >gone; }; }");
  EXPECT_EQ(Contents("status"), "141\n");
  EXPECT_THAT(err, testing::Not(HasSubstr("gnomon:")));
  EXPECT_THAT(Contents("gnomon-out/index.html"), HasSubstr("interrupted after 1 of 2 cases"));
  EXPECT_FALSE(exists(scratch.path() / "gnomon-out/.gnomon-run-unfinished"));
}

TEST_F(Outputs, ASingleFileIsOverwrittenUnlessItIsAnInput) {
  scratch.Write("two.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n");
  struct Row {
    Words first;
    Words second;
    int status;
  };
  const auto listing = [](const std::string& name) {
    return Words{"--deqp-runmode=txt-caselist", "--deqp-case=" + name,
                 "--deqp-caselist-export-file"};
  };
  const auto logging = [](const std::string& name) {
    return Words{"--driver", "reference", "--deqp-case=" + name, "--deqp-log-filename"};
  };
  for (const auto& [first, second, status] :
       {Row{{"mesh", "one.obj", "--out"}, {"mesh", "two.obj", "--out"}, 2},
        Row{listing("depth.clamp.near"), listing("depth.clamp.far"), 1},
        Row{logging("a.info.extensions"), logging("a.info.version"), 1}}) {
    ASSERT_EQ(Gnomon(With(second, "fresh.n3d")), 0) << err;
    ASSERT_EQ(Gnomon(With(first, "out.n3d")), 0) << err;
    ASSERT_EQ(Gnomon(With(second, "out.n3d")), 0) << err;
    EXPECT_EQ(Contents("out.n3d"), Contents("fresh.n3d"));

    scratch.Write("out.n3d", "mine");
    ASSERT_EQ(Gnomon(With(second, "out.n3d")), 0) << err;
    EXPECT_EQ(Contents("out.n3d"), Contents("fresh.n3d"));
    ExpectFailure(":", With(first, "photo.png/a.n3d"), "photo.png/a.n3d: cannot write: .*", status);
    for (const char* name : {"out.n3d", "fresh.n3d"}) RemoveFile(scratch.path() / name);
  }
  EXPECT_FALSE(exists(scratch.path() / ".gnomon-files"));
  scratch.Write("list.txt", "depth.clamp.far\n");
  for (const Words& words :
       {Words{"--deqp-runmode=txt-caselist", "--deqp-caselist-export-file=./list.txt"},
        Words{"--driver", "reference", "--deqp-log-filename=./list.txt"}}) {
    ExpectFailure(":", With(words, "--deqp-caselist-file=list.txt"), "./list.txt: is the input.*",
                  1);
  }
  ExpectFailure("ulimit -f 0", {"mesh", "one.obj", "--out", "a.n3d"}, "a.n3d: cannot write: .*");
  ExpectFailure(":", With(logging("a.info.version"), "/dev/full"),
                "/dev/full: cannot write: No space left on device", 1);
}

TEST_F(Outputs, ADeqpLogOnAFullDiskEndsWithAWholeCase) {
  Shell("(ulimit -f 1; " +
        ShellCommand({program, "--driver", "reference", "--deqp-case=depth.clamp.*"}) +
        " >/dev/null)");
  EXPECT_EQ(err, "gnomon: TestResults.qpa: cannot write: File too large\n");
  EXPECT_THAT(Contents("TestResults.qpa"), testing::EndsWith("#endTestCaseResult\n"));
}

TEST_F(Outputs, DeqpPicturesFollowTheirLogAndSpareTheUsers) {
  const Words sound{"--driver", "reference", "--deqp-case=world.box.z-fail"};
  const Words broken = With(sound, "--inject=F3");
  ASSERT_EQ(Gnomon(broken), 1);
  const auto pictures = FilesIn(scratch.path() / "images");
  ASSERT_EQ(Gnomon(With(sound, "--deqp-log-filename=retry.qpa")), 0);
  EXPECT_EQ(FilesIn(scratch.path() / "images"), pictures);
  ASSERT_EQ(Gnomon(sound), 0);
  EXPECT_FALSE(exists(scratch.path() / "images"));

  const std::string picture = "images/" + pictures.rbegin()->first;
  CreateFolder((scratch.path() / picture).parent_path());
  scratch.Write(picture, "mine");
  EXPECT_EQ(Gnomon(broken), 1);
  EXPECT_EQ(Contents(picture), "mine");
  EXPECT_THAT(Contents("TestResults.qpa"), HasSubstr(picture + ": is in the way"));
}

TEST_F(Outputs, AnUpdateOfABaselineLosesNothing) {
  const Words update{"run",         "scribble.json",     "--no-diagnosis", "--driver-command",
                     kTracedDriver, "--update-baseline", "--baseline"};
  ExpectRefusal(With(update, "box.json"), "box.json:1");
  ExpectRefusal(With(update, "photo.png/known.txt"), "photo.png: cannot write");
  ExpectRefusal(With(update, "/dev/full"), "/dev/full: cannot write");
  ExpectRefusal(With(update, "gnomon-out/junit.xml"), "this run's report would replace it");

  EXPECT_EQ(Gnomon({"run", "scribble.json", "--update-baseline", "--baseline", "known.txt",
                    "--driver-command", "echo '# Added meanwhile.' >known.txt; exec " + scripted}),
            0);
  EXPECT_THAT(Contents("known.txt"),
              testing::StartsWith("# Added meanwhile.\n\nscribble.json,Fail\n"));
}

TEST_F(Outputs, AnUpdateOfGoldensIsWholeOrNothing) {
  CreateFolder(scratch.path() / "scenes");
  scratch.Write("scenes/a.json", R"({"size": [4, 4]})");
  const Words update{"goldens", "update", "scenes", "--goldens"};
  for (const std::string place : {"photo.png", "photo.png/g", "/dev/full"}) {
    ExpectRefusal(With(update, place), place + ": cannot make the folder");
  }
  ExpectRefusal(With(update, "gnomon-changes"), "is the folder of goldens");
  scratch.Write("scenes/b.json", box);
  ExpectFailure("ulimit -f 1", With(update, "g"), "g/b.json[^ ]+: cannot write: File too large");

  ASSERT_EQ(Gnomon(With(update, "g")), 0) << err;
  const Descriptor other(open((scratch.path() / "g").c_str(), O_RDONLY | O_CLOEXEC));
  ASSERT_EQ(flock(other.number(), LOCK_EX), 0);
  ExpectRefusal(With(update, "g"), "g: another gnomon is writing here");
}

}  // namespace
}  // namespace gnomon
