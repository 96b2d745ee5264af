#include <algorithm>

#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kShadowProgram = GNOMON_BINARY_DIR "/tests/shadow_program";
constexpr const char* kIrrlichtProgram = GNOMON_BINARY_DIR "/tests/irrlicht_program";
constexpr const char* kBench = GNOMON_BINARY_DIR "/gnomon-bench";
constexpr const char* kWithDisplay = GNOMON_SOURCE_DIR "/cmake/test/with_display";
constexpr const char* kFirstShadows = "gnomon-record/frame-1.json";

class Record : public ProgramTest {
 protected:
  // Without a shader cache, Mesa has no program binaries.
  std::string Software() const {
    return ShellCommand({"env", "LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=llvmpipe",
                         "MESA_SHADER_CACHE_DIR=" + cache_.path().string()}) +
           " ";
  }

  int RecordTwists(const std::string& twists, const std::string& options = "",
                   const std::string& variables = "") {
    return Shell(Software() + variables + " " + ShellCommand({program}) + " record " + options +
                 " -- " + ShellCommand({kShadowProgram}) + " " + twists + " </dev/null");
  }

  void ExpectOneLine(int status, const std::string& pattern) {
    EXPECT_EQ(status, 2);
    EXPECT_EQ(out, "");
    EXPECT_THAT(err, testing::MatchesRegex("gnomon: [^\n]*" + pattern + "\n"));
    EXPECT_TRUE(FilesIn(scratch.path()).empty());
  }

  // The path that the manual shows.
  void ExpectToBeJudgedAndReduced(const std::string& file) {
    for (const char* driver : {"gl:llvmpipe", "vulkan:lavapipe", "d3d11"}) {
      EXPECT_EQ(Gnomon({"run", file, "--driver", driver}), 0) << driver << out << err;
      EXPECT_THAT(out, HasSubstr("1 case: 1 pass"));
    }
    const auto with_fault = [&](const char* command) {
      return Gnomon({command, file, "--driver", "gl:llvmpipe", "--inject", "F29"});
    };
    EXPECT_EQ(with_fault("run"), 1) << out << err;
    EXPECT_EQ(with_fault("explain"), 1) << out << err;
    EXPECT_EQ(Gnomon({"render", file, "--out", "drawn"}), 0) << err;
    EXPECT_TRUE(exists(scratch.path() / "drawn/color.png"));
    ASSERT_EQ(Gnomon({"reduce", file, "--driver", "gl:llvmpipe", "--inject", "F29",
                      "--no-diagnosis", "--out", "small"}),
              0)
        << out << err;
    std::uint32_t corners = 0;
    for (const Command& command : ReadFrameFile(scratch.path() / "small/frame.json").commands) {
      if (const auto* draw = std::get_if<Draw>(&command)) corners += draw->count;
    }
    EXPECT_THAT(corners / 3, testing::AllOf(testing::Ge(1), testing::Le(3)));
  }

 private:
  ScratchFolder cache_;
};

TEST_F(Record, OurProgramsFrameIsJudgedOnEachApiAndReduces) {
  ASSERT_EQ(RecordTwists(""), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("160 x 120, d24s8; draws: 4, triangles: 13, captures of stencil: 1"));
  EXPECT_THAT(out, ContainsRegex("Next: .* run gnomon-record/frame-1.json"));
  ExpectToBeJudgedAndReduced(kFirstShadows);
  EXPECT_EQ(Shell(ShellCommand({kBench, kFirstShadows, "--driver", "osmesa",
                                "--benchmark_filter=fill", "--benchmark_min_time=0.001"})),
            0)
      << err;
  EXPECT_THAT(out, ContainsRegex("fill/.*frame-1.*fragments/s"));
}

TEST_F(Record, IrrlichtsFrameIsJudgedOnEachApiAndReduces) {
  ASSERT_EQ(
      Shell(Software() + ShellCommand({kWithDisplay, program, "record", "--", kIrrlichtProgram})),
      0)
      << out << err;
  EXPECT_THAT(out, HasSubstr("1 case: 1 pass"));
  EXPECT_THAT(out, HasSubstr("uses stencil that it did not draw. The file clears it to 0"));
  ExpectToBeJudgedAndReduced("gnomon-record/frame-0.json");
}

TEST_F(Record, IrrlichtsMultisampledWindowIsJudged) {
  ASSERT_EQ(Shell(Software() + ShellCommand({kWithDisplay, program, "record", "--frame", "2", "--",
                                             kIrrlichtProgram, "samples"})),
            0)
      << out << err;
  EXPECT_THAT(out, HasSubstr("4 samples"));
  EXPECT_EQ(Gnomon({"run", "gnomon-record/frame-2.json", "--driver", "gl:llvmpipe"}), 0) << out;
}

TEST_F(Record, ATraceGivesTheFrameThatItsProgramDoes) {
  ASSERT_EQ(Shell(Software() + ShellCommand({kWithDisplay, "sh", "-c",
                                             R"(apitrace trace -o 'a b.trace' "$1" &&
                                                "$2" record --frame 1 --out live -- "$1" &&
                                                "$2" record --frame 1 --out traced 'a b.trace')",
                                             "-", kIrrlichtProgram, program})),
            0)
      << out << err;
  EXPECT_EQ(Contents("traced/frame-1.json"), Contents("live/frame-1.json"));
}

struct Twist {
  std::string words;
  std::string remark{};  // What must be said of the frame. With none, nothing may be left out.
};

class RecordTwist : public Record, public testing::WithParamInterface<Twist> {};

// The device's own pixels are the independent truth: they pass only if the file means what the
// program's calls did.
TEST_P(RecordTwist, TheOwnDevicePassesAndTheProgramKeepsItsPictures) {
  const auto& [words, remark] = GetParam();
  ASSERT_EQ(Shell(Software() + ShellCommand({kShadowProgram}) + " " + words), 0) << err;
  const std::string pictures = out;
  ASSERT_EQ(RecordTwists(words, "--keep-running"), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("1 case: 1 pass"));
  if (remark.empty()) {
    EXPECT_THAT(out, Not(ContainsRegex("Left out|free|did not draw")));
  } else {
    EXPECT_THAT(out, HasSubstr(remark));
  }
  const std::string stem = words == "no-swap" ? "gnomon-record/frame-0" : "gnomon-record/frame-1";
  EXPECT_EQ(Contents(stem + "/program.log"), pictures);
  EXPECT_EQ(Gnomon({"run", stem + ".json", "--driver", "gl:llvmpipe"}), 0) << out << err;
}

INSTANTIATE_TEST_SUITE_P(, RecordTwist,
                         testing::ValuesIn(std::vector<Twist>{
                             {"dlsym"},
                             {"proc-address"},
                             {"closed-library"},
                             {"es"},
                             {"es samples"},
                             {"window"},
                             {"window samples"},
                             {"samples"},
                             {"texture"},
                             {"prepass"},
                             {"deferred", "draws all in one"},
                             {"deferred samples", "draws all in one"},
                             {"geometry"},
                             {"binary"},
                             {"fixed"},
                             {"fixed warped-quad"},
                             {"wide-mask"},
                             {"conditional samples", "Left out: conditional draws (1)"},
                             {"fixed pixels", "Left out: draws of pixels (1)"},
                             {"deleted idle-discard", "cannot be tried without harm (2)"},
                             {"overhang", "did not draw"},
                             {"upper-left"},
                             {"reversed"},
                             {"falling-range"},
                             {"error"},
                             {"threads error"},
                             {"loader"},
                             {"loader discard", "Left out: draws whose shader discards (1)"},
                             {"other-view error"},
                             {"other-view fixed"},
                             {"other-view same-names"},
                             {"no-swap"},
                             {"idle-discard"},
                             {"late-clear", "uses stencil that it did not draw"},
                             {"discard", "Left out: draws whose shader discards (1)"},
                             {"discard samples", "Left out: draws whose shader discards (1)"},
                             {"es idle-discard", "Left out: draws whose shader discards (1)"},
                             {"own-depth", "Left out: draws whose shader writes depth (1)"},
                             {"lines", "Left out: draws of points or lines (1)"},
                             {"fixed alpha-test", "Left out: draws with an alpha test (1)"},
                             {"fixed list", "Left out: calls of display lists (1)"}}),
                         [](const testing::TestParamInfo<Twist>& each) {
                           std::string name = each.param.words;
                           std::ranges::replace_if(
                               name, [](char c) { return c == ' ' || c == '-'; }, '_');
                           return name;
                         });

TEST_F(Record, FailsADeviceThatIsWrongOnlyInTheProgramsOwnCalls) {
  const std::string layer =
      ShellCommand({"LD_PRELOAD=" GNOMON_BINARY_DIR "/tests/liblossy_layer.so"});
  for (const char* twists : {"", "samples", "own-depth"}) {
    ASSERT_EQ(RecordTwists(twists, "", layer), 1) << twists << out << err;
    EXPECT_THAT(out, ContainsRegex("capture \"count-0\", stencil: [0-9]+ wrong pixels"));
    EXPECT_THAT(Contents("gnomon-record/frame-1/index.html"), HasSubstr("its own device"));
    EXPECT_EQ(TakeNextStep(), 0) << out << err;
    EXPECT_EQ(Gnomon({"report", "merge", "gnomon-record/frame-1", "--out", "again"}), 1) << err;
  }
  EXPECT_EQ(RecordTwists("", "", layer + " BY_HANDLE=1"), 1) << out << err;
}

TEST_F(Record, KeepsTheFramesThatAFolderHasAndEndsTheProgram) {
  ASSERT_EQ(RecordTwists("endless", "--frame 5"), 0) << out << err;
  ASSERT_EQ(RecordTwists("endless unread", "--frame 7"), 0) << out << err;
  EXPECT_TRUE(exists(scratch.path() / "gnomon-record/frame-5.json"));
  EXPECT_TRUE(exists(scratch.path() / "gnomon-record/frame-7.json"));
}

TEST_F(Record, TakesTheStartOfAFrameThatNeverEnds) {
  ASSERT_EQ(RecordTwists("endless no-swap"), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("The frame is too long"));
}

TEST_F(Record, GivesTheProgramItsInputAndItsWords) {
  const std::string script = R"(read twist && [ "$1" = '--a $b' ] && exec "$0" "$twist")";
  EXPECT_EQ(
      Shell("echo lines | " + Software() +
            ShellCommand({program, "record", "--", "sh", "-c", script, kShadowProgram, "--a $b"})),
      0)
      << err;
  EXPECT_THAT(out, HasSubstr("points or lines"));
}

TEST_F(Record, SaysInOneLineWhyThereIsNoFrame) {
  ExpectOneLine(Gnomon({"record", "--", "./absent"}), "cannot start ./absent: No such file.*");
  ExpectOneLine(Gnomon({"record", "absent.trace"}), "absent.trace: there is no such file");
  ExpectOneLine(Gnomon({"record", "--", "true"}), "true exited with status 0; it drew no frame.*");
  ExpectOneLine(RecordTwists("no-stencil"), "exited with status 0; it drew no stencil in 3 frames");
  ExpectOneLine(RecordTwists("", "--frame 0"), "its frame 0 draws no stencil");
  ExpectOneLine(RecordTwists("", "--frame 3"), "it drew 3 frames, and they count from 0");
  ExpectOneLine(RecordTwists("unread"), "its frame 2 writes stencil, but tests no count.*");
  ExpectOneLine(RecordTwists("crash"), "killed by signal 6.*its last line: out of cheese");
  ExpectOneLine(RecordTwists("own-depth odd-volume"), "only in draws whose shader writes depth.*");
  ExpectOneLine(RecordTwists("fixed window", "", "MESA_GL_VERSION_OVERRIDE=2.1"),
                "before OpenGL 3.*");
  ExpectOneLine(Gnomon({"record", "--timeout", "0.1", "--", "sleep", "100"}),
                "was ended .out of time.*");
}

}  // namespace
}  // namespace gnomon
