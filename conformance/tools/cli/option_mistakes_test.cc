// The command line itself: its help, and each kind of mistake in it.
#include "conformance/tools/cli/program_test.h"
#include "reference/base/text_lines.h"

namespace gnomon {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class CommandLine : public ProgramTest {
 protected:
  // The indented lines below the heading.
  static Words Section(const std::string& help, const std::string& heading) {
    Words lines;
    bool inside = false;
    for (const std::string_view line : SplitLines(help)) {
      if (!line.starts_with("  ")) {
        inside = line.starts_with(heading);
      } else if (inside) {
        lines.emplace_back(Trim(line));
      }
    }
    return lines;
  }

  // Returns how many pages of help it saw. A word too many is the last thing that the parser looks
  // for, so if it names only ours, the example is right, and yet it has not run.
  int ExpectExamplesToParse(const std::string& command) {
    SCOPED_TRACE(command);
    const std::string gnomon = "gnomon() { " + ShellCommand({program}) + " \"$@\"; }; ";
    EXPECT_EQ(Shell(gnomon + command + " --help"), 0);
    const std::string help = out;
    EXPECT_THAT(Section(help, "Example"), testing::Contains(testing::StartsWith(command + " ")));
    for (const std::string& example : Section(help, "Example")) {
      if (!example.starts_with("gnomon ")) continue;
      // What follows -- is another program's.
      const std::string line = example.substr(0, example.find_first_of("|>#"));
      const std::size_t dashes = line.find(" -- ");
      Shell(gnomon + line.substr(0, dashes) + (dashes < line.size() ? " program" : "") +
            " --too-many");
      EXPECT_THAT(err, HasSubstr("argument was not expected: --too-many;")) << example;
    }
    int pages = 1;
    for (const std::string& line : Section(help, "Subcommands")) {
      pages += ExpectExamplesToParse(command + " " + line.substr(0, line.find(' ')));
    }
    return pages;
  }
};

TEST_F(CommandLine, EveryHelpHasExamplesThatParse) {
  EXPECT_GE(ExpectExamplesToParse("gnomon"), 20);
}

TEST_F(CommandLine, PrintsItsVersionOrWithNoWordsItsUsage) {
  EXPECT_EQ(Gnomon({"--version"}), 0);
  EXPECT_THAT(out, testing::MatchesRegex("gnomon [0-9.]+\n"));
  EXPECT_EQ(Gnomon({}), 2);
  EXPECT_THAT(err, HasSubstr("Usage"));
}

TEST_F(CommandLine, RefusesWhatIsNoNumberInRange) {
  struct Row {
    Words command;
    Words outside;
  };
  const std::vector<Row> rows{
      {{"run", "--jobs"}, {"0", "-1", "1025", "1.5", "4294967297"}},
      {{"run", "--repeat"}, {"0", "-1", "100001"}},
      {{"run", "--shuffle"}, {"-1", "1.5", "18446744073709551616"}},
      {{"run", "--timeout"}, {"0", "-1", "1e99"}},
      {{"fuzz", "--seed"}, {"-1", "4294967296"}},
      {{"fuzz", "--first"}, {"-1", "1000000000"}},
      {{"fuzz", "--count"}, {"0", "-1", "1000000001"}},
      {{"fuzz", "--seconds"}, {"0", "-1"}},
      {{"reduce", "a.json", "--seconds"}, {"0", "-1"}},
      {{"selfcheck", "--sample"}, {"-1", "18446744073709551616"}},
      {{"selfcheck", "--sample", "1", "--seed"}, {"-1", "18446744073709551616"}},
      {{"render", "a.json", "--time"}, {"1e10", "-1e10"}},
      {{"render", "a.json", "--frames"}, {"0", "-1", "100001"}},
      {{"render", "a.json", "--frames", "2", "--fps"}, {"0", "-25"}},
      {{"judge", "a.json", "--masks", "m", "--subpixel-bits"}, {"3", "33"}},
      {{"view", "a.json", "--port"}, {"-1", "65536"}},
  };
  for (auto [command, values] : rows) {
    values.insert(values.end(), {"nan", "inf", "0x10", "8x", "8,5", ""});
    for (const std::string& value : values) {
      Words words = command;
      words.push_back(value);
      ExpectRefusal(words, command.back() + ": must ");
    }
  }
}

TEST_F(CommandLine, ReadsLeadingZerosAsDecimal) {
  scratch.Write("a.json", R"({"size": [4, 4]})");
  EXPECT_EQ(Gnomon({"render", "a.json", "--frames", "010"}), 0);
  EXPECT_EQ(std::ranges::count(out, '\n'), 10);
  EXPECT_EQ(Gnomon({"run", FrameFile("b"), "--driver", "reference", "--repeat", "010", "--jobs",
                    "09", "--shuffle", "011", "--shard", "01/010"}),
            0);
  for (const char* field : {"repeat\": *10,", "shuffle\": *11[^0-9]", "shards\": *10,"}) {
    EXPECT_THAT(Contents("gnomon-out/results.json"), ContainsRegex(field));
  }
}

TEST_F(CommandLine, TakesAGlobInBracketsWhole) {
  EXPECT_EQ(Gnomon({"list", "[cd]epth.clamp.nea[r,s]"}), 0) << err;
  EXPECT_EQ(out, "depth.clamp.near\n");
}

TEST_F(CommandLine, RefusesOtherMistakes) {
  const std::vector<std::pair<Words, std::string>> rows{
      {{"execute"}, "unknown command \"execute\"; gnomon has devices, list,"},
      {{"goldens", "verify"}, "unknown command \"verify\"; goldens has check, update"},
      {{"goldens"}, "goldens needs a command"},
      {{"report"}, "report needs a command"},
      {{"goldens", "check", "update"}, "no case matches \"update\""},
      {{"run", "--fast"}, "--fast"},
      {{"render"}, "scene is required"},
      {{"report", "merge"}, "runs is required"},
      {{"report", "diff", "a", "b", "c"}, "not expected: c"},
      {{"run", "--out"}, "--out"},
      {{"run", "--out", "a", "--out", "b"}, "--out"},
      {{"run", "--out", "--fail-fast"}, "--out: needs a value before --fail-fast"},
      {{"run", "--driver", ""}, "--driver: must not be empty"},
      {{"run", ""}, "must not be empty"},
      {{"run", "--driver", "glide"}, "unknown driver \"glide\""},
      {{"run", "--driver", "gl:"}, "unknown driver \"gl:\""},
      {{"run", "--driver", "gl", "--driver-command", "a"}, "excludes"},
      {{"run", "--dll-dir", "a"}, "requires --driver"},
      {{"run", "--expect-device", "("}, "("},
      {{"run", "--inject", "F0"}, "no fault is named \"F0\""},
      {{"selfcheck", "F1", "F0"}, "no fault is named \"F0\""},
      {{"selfcheck", "F1", "--sample", "1"}, "excludes"},
      {{"run", "--update-baseline"}, "requires --baseline"},
      {{"run", "--baseline", "b", "--update-baseline", "--shard", "1/2"}, "excludes"},
      {{"run", "--baseline", "b", "--update-baseline", "--fail-fast"}, "excludes"},
      {{"run", "--baseline", "b", "--update-baseline", "--inject", "F1"}, "excludes"},
      {{"fuzz", "--first", "999999999", "--count", "2"}, "the last frame is 999999999"},
      {{"fuzz", "--seconds", "1", "--shuffle", "1"}, "--shuffle needs a count"},
      {{"fuzz", "--frames", "1,2", "--jobs", "2"}, "--frames"},
      {{"fuzz", "--frames", "1,"}, "--frames: must be a whole number"},
      {{"fuzz", "--frames", "3,4,3"}, "3 is given twice"},
      {{"fuzz", "--goldens", "."}, "--goldens"},
      {{"render", "a.json", "--frames", "2", "--format", "gif"}, "must be png or ppm"},
      {{"render", "a.json", "--fps", "30"}, "requires --frames"},
      {{"render", "a.json", "--pick", "1,1", "--out", "b"}, "excludes"},
      {{"judge", "a.json", "--masks", "m", "--rows", "up"}, "must be top-down or bottom-up"},
  };
  for (const auto& [words, message] : rows) ExpectRefusal(words, message);
  for (const char* shard : {"0/4", "5/4", "1/0", "1", "1/2/3", "-1/2", "a/b", "1/100001"}) {
    ExpectRefusal({"run", "--shard", shard}, "--shard: expected I/N");
  }
}

TEST_F(CommandLine, SaysWhatMayHaveBeenMeant) {
  const std::vector<std::pair<Words, std::string>> rows{
      {{"rnu"}, "run"},
      {{"hepl"}, "help"},
      {{"help", "device"}, "devices"},
      {{"goldens", "chekc"}, "check"},
      {{"run", "--drvier", "gl"}, "--driver"},
      {{"run", "--update"}, "--update-baseline"},
      {{"judge", "a.json", "--mask=m"}, "--masks"},
      {{"run", "stencil"}, "stencil.*"},
      {{"list", "stencl.*"}, "stencil.*"},
      {{"explain", "depth.clamp.naer"}, "depth.clamp.near"},
      {{"run", "--driver", "zink"}, "gl:zink"},
      {{"run", "--driver", "llvmpipe"}, "gl:llvmpipe"},
      {{"run", "--driver", "vulcan"}, "vulkan"},
  };
  for (const auto& [words, meant] : rows) ExpectRefusal(words, "did you mean '" + meant + "'");
  EXPECT_EQ(Gnomon({"run", "--driver", "osmesa:sofpipe"}), 125);
  EXPECT_THAT(err, HasSubstr("did you mean 'osmesa:softpipe'?"));
}

TEST_F(CommandLine, HelpIsACommandToo) {
  for (const std::string command : {"", "run", "goldens check"}) {
    ASSERT_EQ(Shell(ShellCommand({program}) + " " + command + " --help"), 0);
    const std::string help = out;
    EXPECT_EQ(Shell(ShellCommand({program}) + " help " + command), 0);
    EXPECT_EQ(out, help);
  }
}

TEST_F(CommandLine, RefusesAGlobThatMatchesNothingAmongOthers) {
  for (Words words : {Words{"list"}, Words{"run"}, Words{"goldens", "check"},
                      Words{"goldens", "update", "--goldens", "g"}}) {
    words.insert(words.end(), {"depth.*", "no.*", "stencil.*"});
    ExpectRefusal(words, "no case matches \"no.*\"");
  }
  ExpectRefusal({"selfcheck", "--cases", "depth.*", "--cases", "no.*"}, "no case matches \"no.*\"");
  EXPECT_EQ(Gnomon({"--driver", "reference", "--deqp-case=depth.*,no.*"}), 1);
  EXPECT_THAT(err, HasSubstr("no case matches \"no.*\""));
}

}  // namespace
}  // namespace gnomon
