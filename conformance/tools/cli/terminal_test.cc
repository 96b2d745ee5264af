// What the program shows on a terminal, and what a shell offers for it.
#include <algorithm>

#include "conformance/tools/cli/farm_test.h"

namespace gnomon {
namespace {

using testing::HasSubstr;
using testing::Not;

class Terminal : public FarmTest {
 protected:
  // Both streams are one pseudo-terminal, and `out` is what it was sent.
  int OnTerminal(const std::string& variables, Words arguments) {
    arguments.insert(arguments.begin(), program);
    const std::string command =
        "env -u NO_COLOR TERM=xterm " + variables + " " + ShellCommand(arguments);
    return Shell(ShellCommand({"script", "-qec", command, "/dev/null"}) + " </dev/null");
  }

  // What bash would put in the place of `part`, the end of the line.
  std::string Completed(const std::string& line, const std::string& part) {
    const std::string script = R"(source "$1"; COMP_LINE="gnomon $3"; COMP_POINT=${#COMP_LINE}
      _gnomon "$2" "$4"; printf %s "${COMPREPLY[*]}")";
    const std::string file = GNOMON_SOURCE_DIR "/conformance/tools/cli/completion.bash";
    EXPECT_EQ(Shell(ShellCommand({"bash", "-c", script, "bash", file, program, line, part})), 0);
    EXPECT_EQ(err, "");
    return out;
  }
};

TEST_F(Terminal, HasColourUnlessItIsRefused) {
  const Words run = Scripted({"scribble"});
  EXPECT_EQ(OnTerminal("", run), 1);
  EXPECT_THAT(out, HasSubstr("\x1b[1;31mfail\x1b[0m"));
  EXPECT_EQ(OnTerminal("NO_COLOR=", Scripted({"a"})), 0);
  EXPECT_THAT(out, HasSubstr("\x1b[1;32m1 case: 1 pass"));

  EXPECT_EQ(OnTerminal("NO_COLOR=1", run), 1);
  EXPECT_THAT(out, HasSubstr("fail scribble.json"));
  EXPECT_THAT(out, Not(testing::ContainsRegex("\x1b\\[[0-9;]*m")));
  EXPECT_EQ(OnTerminal("TERM=dumb", run), 1);
  EXPECT_THAT(out, Not(HasSubstr("\x1b")));
}

TEST_F(Terminal, AloneIsToldWhichDriverIsStarting) {
  RemoveRealDrivers();
  EXPECT_EQ(OnTerminal("", {"devices"}), 0);
  EXPECT_THAT(out, HasSubstr("Trying d3d9; Wine can be slow to start...\r\x1b[K"));
  EXPECT_EQ(Gnomon({"devices"}), 0);
  EXPECT_THAT(out + err, Not(HasSubstr("Trying")));
}

TEST_F(Terminal, AQuietRunIsItsSummaryAndTheNextCommand) {
  EXPECT_EQ(Gnomon(Scripted({"a", "scribble"}, {"-q", "-j", "2"})), 1);
  EXPECT_THAT(out, testing::MatchesRegex("Summary: 2 cases: 1 pass, 1 fail[^\n]*\n"
                                         "Next: [^\n]* reduce scribble.json [^\n]*\n"));
  EXPECT_EQ(err, "");
}

TEST_F(Terminal, AFixLeadsToTheCommandThatUpdatesTheBaseline) {
  scratch.Write("known.txt", "fixed.json,Fail\nscribble.json,Fail\n");
  const Words run = Scripted({"fixed", "scribble"}, {"--baseline", "known.txt"});
  EXPECT_EQ(Gnomon(run), 1);
  EXPECT_EQ(TakeNextStep(), 0) << out << err;
  EXPECT_EQ(Gnomon(run), 0);
  EXPECT_EQ(std::ranges::count(out, '\n'), 3) << out;
}

TEST_F(Terminal, AnUpdateNamesTheFailuresThatItAccepts) {
  copy_file(scratch.path() / FrameFile("scribble"), scratch.path() / "again.json");
  EXPECT_EQ(Gnomon(Scripted({"scribble"}, {"again.json", "--baseline", "b", "--update-baseline"})),
            0);
  EXPECT_THAT(out, HasSubstr("Cases:    scribble.json, again.json\n"));
}

TEST_F(Terminal, AReaderThatLeavesCausesNoMessage) {
  for (const char* signals : {"--default-signal", "--ignore-signal=PIPE"}) {
    Shell("{ rm -f gone; { until [ -e gone ]; do sleep 0.01; done; " +
          ShellCommand({"env", signals, program, "list"}) + "; } | { exec <&-; : >gone; }; }");
    EXPECT_EQ(err, "");
  }
}

TEST_F(Terminal, BashCompletesCommandsOptionsCasesAndDevices) {
  EXPECT_EQ(Completed("re", "re"), "record reduce render report");
  EXPECT_EQ(Completed("help goldens ", ""), "check update");
  EXPECT_EQ(Completed("run --upd", "--upd"), "--update-baseline");
  EXPECT_EQ(Completed("run stenc", "stenc"), "stencil.");
  EXPECT_EQ(Completed("explain depth.clamp.ne", "depth.clamp.ne"), "depth.clamp.near");
  EXPECT_EQ(Completed("run --driver gl:z", "z"), "zink");
  EXPECT_EQ(Completed("judge a --rows=b", "b"), "bottom-up");
  EXPECT_EQ(Completed("run --baseline ", ""), "");
  EXPECT_EQ(Completed("--deqp-case=depth.clamp.near --dr", "--dr"), "");
  EXPECT_THAT(FilesIn(scratch.path()), testing::IsEmpty());
}

}  // namespace
}  // namespace gnomon
