// A run that exits with 0 has shown that the device is sound.
#include "conformance/tools/cli/farm_test.h"

namespace gnomon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kEyeOnFloorScene = R"({
  "size": [96, 72], "camera": {"position": [1, 0, 7], "look_at": [0, 1, 0], "near": 0.001},
  "lights": [{"type": "point", "position": [3, 7, 2]}],
  "objects": [{"shape": "sheet", "detail": 3, "scale": 2000, "casts_shadow": false},
              {"shape": "box", "scale": 1.5, "translate": [0, 2, 0]}]})";

class GreenRun : public FarmTest {
 protected:
  int RunOn(const std::string& device, Words arguments) {
    arguments.insert(arguments.begin(), {"run", "--no-diagnosis", "--driver-command",
                                         scripted + " --device " + device});
    return Gnomon(arguments);
  }
};

TEST_F(GreenRun, ASceneWhoseShadowIsFreeIsNoPassAndSaysWhatToChange) {
  scratch.Write("huge.json", kHugeFloorScene);
  for (const Words& fault : {Words{}, Words{"--inject", "F23"}}) {
    Words arguments{"run", "huge.json", "--driver", "osmesa"};
    arguments.insert(arguments.end(), fault.begin(), fault.end());
    EXPECT_EQ(Gnomon(arguments), 125) << out;
    EXPECT_THAT(out, HasSubstr("unsupported huge.json\n  cannot be judged: "));
    EXPECT_THAT(out, HasSubstr("huge triangle"));
    EXPECT_THAT(Column("unsupported_by"), ElementsAre("judge"));
  }
  EXPECT_THAT(Contents("gnomon-out/index.html"), HasSubstr("huge triangle"));
  EXPECT_EQ(Gnomon({"explain", "huge.json", "--driver", "osmesa"}), 125);
}

TEST_F(GreenRun, RandomStencilFailsEvenWhereTheSceneCannotBeJudged) {
  scratch.Write("huge.json", kHugeFloorScene);
  scratch.Write("eye.json", kEyeOnFloorScene);
  EXPECT_EQ(RunOn("noise", {"huge.json", "eye.json"}), 1);
  EXPECT_THAT(Column("verdict"), ElementsAre("fail", "fail"));
}

TEST_F(GreenRun, ACrackFailsACaseThatTestsForCracksInEveryCommand) {
  const Words crack{"relied_on.no_cracks.outside", "--driver-command",
                    scripted + " --device cracked"};
  EXPECT_EQ(Gnomon({"run", crack[0], crack[1], crack[2]}), 1);
  EXPECT_THAT(out, HasSubstr("1 wrong pixel (1 marginal)"));
  EXPECT_EQ(Gnomon({"explain", crack[0], crack[1], crack[2]}), 1);
  EXPECT_EQ(Gnomon({"reduce", crack[0], crack[1], crack[2]}), 0);
  EXPECT_THAT(out, HasSubstr("gnomon run " + crack[0]));
}

TEST_F(GreenRun, CrashesThatTheBaselineExpectsAreNoEvidence) {
  scratch.Write("b.txt", "crash.json,Crash\n");
  EXPECT_EQ(RunOn("sound", {FrameFile("crash"), "--baseline", "b.txt"}), 125);
}

TEST_F(GreenRun, DenormalCoordinatesDoNotFailADeviceThatFlushesThem) {
  constexpr float kTiny = 0x1p-128F;
  const Frame frame{
      .target = {16, 16},
      .buffers = {{std::vector<float>{-kTiny, -kTiny, 0, kTiny, kTiny, -kTiny, 0, kTiny, 0, kTiny,
                                      0, kTiny}}},
      .commands = {
          Clear{.stencil = 0},
          SetState{{.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}}}},
          Draw{.count = 3}, Capture{"end", {.stencil = true}}}};
  scratch.Write("tiny.json", FrameText(frame));
  EXPECT_EQ(Gnomon({"run", "tiny.json", "--driver", "osmesa"}), 125) << out;
  EXPECT_THAT(out, HasSubstr("flush such small coordinates"));
}

TEST_F(GreenRun, ADeviceWithoutStencilDoesNotPassOnTheCasesThatNeedNone) {
  EXPECT_EQ(RunOn("flat", {"no_stencil.*"}), 0) << out;
  EXPECT_EQ(RunOn("flat", {"no_stencil.*", "stencil.ops.*"}), 125) << out;
  EXPECT_THAT(out, HasSubstr("No stencil was judged"));
  EXPECT_THAT(out, HasSubstr("Unsupported: needs a stencil buffer ("));
  EXPECT_THAT(Contents("gnomon-out/junit.xml"), HasSubstr("No stencil was judged"));
  EXPECT_EQ(Gnomon({"report", "merge", "gnomon-out"}), 125);
}

TEST_F(GreenRun, ADriverThatDeclinesMostFramesDoesNotPass) {
  copy_file(scratch.path() / FrameFile("decline"), scratch.path() / "again.json");
  EXPECT_EQ(RunOn("sound", {FrameFile("a"), "decline.json", "again.json"}), 125);
  EXPECT_THAT(out, HasSubstr("declined 2 of the 3 frames that its profile supports: no focus"));
  EXPECT_EQ(Gnomon({"report", "merge", "gnomon-out"}), 125);
}

TEST_F(GreenRun, AWeakerProfileIsNotedAndIsAChangeFromTheBaseline) {
  const std::string file = FrameFile("a");
  ASSERT_EQ(RunOn("sound", {file, "--baseline", "b.txt", "--update-baseline"}), 0);
  EXPECT_THAT(out, Not(HasSubstr("Note:")));
  for (const auto& [device, note] : {std::pair{"coarse", "reports 4 sub-pixel bits"},
                                     std::pair{"blind", "Depth was not judged"}}) {
    EXPECT_EQ(RunOn(device, {file}), 0) << out;
    EXPECT_THAT(out, HasSubstr(note));
    EXPECT_EQ(RunOn(device, {file, "--baseline", "b.txt"}), 1) << out;
    EXPECT_THAT(Contents("gnomon-out/junit.xml"), HasSubstr("failures=\"1\""));
    EXPECT_EQ(Gnomon({"report", "merge", "gnomon-out"}), 1);
  }
}

TEST_F(GreenRun, AKnownFailureThatFailsDifferentlyFailsTheRun) {
  const std::string run =
      ShellCommand({program, "run", "clear.masked.high_bit", "--driver", "gl:zink"});
  const std::string held =
      run + " " + ShellCommand({"--baseline", GNOMON_SOURCE_DIR "/baselines/gl-zink.txt"});
  EXPECT_EQ(Shell(held + " --verbose"), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("masked stencil clear"));
  EXPECT_EQ(Shell("LP_PERF=no_depth " + held), 1) << out << err;
  EXPECT_THAT(out, HasSubstr("(fails differently from the baseline)"));
  EXPECT_EQ(Shell("LP_PERF=no_depth " + run), 1);
  EXPECT_THAT(out, HasSubstr("fails differently from this device's known failure"));
  EXPECT_THAT(out, Not(HasSubstr("masked stencil clear")));
}

TEST_F(GreenRun, OnlyACaseThatIsNewerThanTheBaselineMayBecomeUnsupported) {
  scratch.Write("huge.json", kHugeFloorScene);
  ASSERT_EQ(
      RunOn("sound", {FrameFile("a"), FrameFile("b"), "--baseline", "b.txt", "--update-baseline"}),
      0);
  EXPECT_EQ(RunOn("sound", {"a.json", "huge.json", "--baseline", "b.txt"}), 0) << out;
  scratch.Write("b.json", kHugeFloorScene);
  EXPECT_EQ(RunOn("sound", {"a.json", "b.json", "--baseline", "b.txt"}), 1) << out;
}

TEST_F(GreenRun, ABaselineWithoutNotesStillKnowsTheFirstCasesAfterAnUpdate) {
  scratch.Write("b.txt", "other,Fail\n");
  ASSERT_EQ(RunOn("sound", {FrameFile("a"), "--baseline", "b.txt", "--update-baseline"}), 0);
  EXPECT_EQ(RunOn("tiny", {FirstStoredCase(), "--baseline", "b.txt"}), 1) << out;
}

}  // namespace
}  // namespace gnomon
