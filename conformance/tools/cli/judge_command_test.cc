#include <algorithm>

#include "conformance/run/goldens/png.h"
#include "conformance/tools/cli/program_test.h"
#include "reference/base/folders.h"

namespace gnomon {
namespace {

using testing::HasSubstr;

// The sun throws the box's shadow down the image, so that the order of the rows matters.
constexpr const char* kScene = R"({"size": [64, 48],
  "camera": {"position": [0, 10, 0], "up": [0, 0, -1]},
  "lights": [{"type": "directional", "direction": [0, -1, 1]}],
  "objects": [{"shape": "sheet", "scale": 20, "casts_shadow": false},
              {"shape": "box", "translate": [0, 2, 0]}]})";

class JudgeCommand : public ProgramTest {
 protected:
  void SetUp() override {
    CreateFolder(scratch.path() / "scenes/a b");
    CreateFolder(scratch.path() / "masks/a b/box");
    scratch.Write("scenes/a b/box.json", kScene);
    ASSERT_EQ(Gnomon({"render", "scenes/a b/box.json", "--out", "drawn"}), 0) << err;
    mask = ReadPng<std::uint8_t>(scratch.path() / "drawn/stencil-0.png");
  }

  int JudgeMask(Words options = {}) {
    scratch.Write("masks/a b/box/mask-0.png", EncodePng(mask));
    options.insert(options.begin(), {"judge", "scenes/", "--masks", "masks"});
    return Gnomon(options);
  }

  Image<std::uint8_t> mask;
};

TEST_F(JudgeCommand, PassesWhatRenderWrites) {
  EXPECT_EQ(Gnomon({"judge", "scenes/a b/box.json", "--masks", "drawn"}), 0) << out << err;
  EXPECT_THAT(Contents("gnomon-out/junit.xml"), HasSubstr("scenes/a b/box.json"));
}

TEST_F(JudgeCommand, FailsOneWrongPixelAndSaysHowToRepeatIt) {
  mask.at(5, 6) = 9;
  EXPECT_EQ(JudgeMask(), 1);
  EXPECT_THAT(out,
              HasSubstr("1 wrong pixel; the first, (5, 6), is shadow (value 9); permitted: lit"));
  const std::string repeat = "judge 'scenes/a b/box.json' --masks 'masks/a b/box'";
  EXPECT_THAT(Contents("gnomon-out/results.json"), HasSubstr(repeat));
  EXPECT_EQ(Shell(ShellCommand({program}) + " " + repeat), 1) << err;
}

// At 4 sub-pixel bits, a sliver of the ball's volume lies on every pixel of its shadow.
TEST_F(JudgeCommand, FailsTheLostShadowOfAFineMesh) {
  const std::string room = R"({"size": [160, 120],
    "camera": {"position": [0, 10, 0], "up": [0, 0, -1]},
    "lights": [{"type": "point", "position": [0, 9, -6]}],
    "objects": [{"shape": "sheet", "scale": 20, "casts_shadow": false},
                {"shape": "box", "scale": 2, "translate": [-2, 2, 0]},
                {"shape": "sphere", "scale": 0.5, "translate": [2, 2, 0], "casts_shadow": )";
  scratch.Write("right.json", room + "true}]}");
  scratch.Write("wrong.json", room + "false}]}");
  ASSERT_EQ(Gnomon({"render", "wrong.json", "--out", "lost"}), 0) << err;
  EXPECT_EQ(Gnomon({"judge", "right.json", "--masks", "lost"}), 1) << out << err;
}

TEST_F(JudgeCommand, WithABaselineOnlyChangesFail) {
  mask.at(5, 6) = 9;
  EXPECT_EQ(JudgeMask({"--baseline", "known.txt", "--update-baseline"}), 0);
  EXPECT_THAT(Contents("known.txt"), testing::StartsWith("scenes/a b/box.json,Fail\n"));
  EXPECT_EQ(JudgeMask({"--baseline", "known.txt"}), 0);
  mask.at(5, 6) = 0;
  EXPECT_EQ(JudgeMask({"--baseline", "known.txt"}), 1);
  EXPECT_THAT(out, HasSubstr("the baseline expects Fail"));
}

TEST_F(JudgeCommand, NamesTheOptionsUnderWhichTheMasksWouldPass) {
  for (std::uint8_t& value : mask.pixels) value = value == 0 ? 255 : 0;
  EXPECT_EQ(JudgeMask(), 1);
  EXPECT_THAT(out, HasSubstr("would pass with --polarity lit=255."));
  EXPECT_EQ(JudgeMask({"--polarity", "shadow=0"}), 0);

  std::ranges::reverse(mask.pixels);  // The scene is the same from left to right.
  EXPECT_EQ(JudgeMask(), 1);
  EXPECT_THAT(out, HasSubstr("would pass with --rows bottom-up --polarity lit=255."));
  EXPECT_THAT(out, testing::Not(HasSubstr("The engine's fault")));
  EXPECT_EQ(TakeNextStep(), 0) << out << err;
}

TEST_F(JudgeCommand, NamesTheCasterWhoseShadowIsWrong) {
  const auto scene = [](const std::string& light, const std::string& chest) {
    return R"({"size": [96, 96], "camera": {"position": [0, 12, 0], "up": [0, 0, -1]},
      "lights": [)" +
           light + R"(],
      "objects": [{"shape": "sheet", "scale": 30, "casts_shadow": false},
                  {"name": "crate", "shape": "box", "translate": [-2, 2, 0]},
                  {"name": "chest", "shape": "box", "translate": [2, 2, 0])" +
           chest + "}]}";
  };
  for (const char* light : {R"({"type": "directional", "direction": [0, -1, 1]})",
                            R"({"type": "point", "position": [0, 9, -6]})"}) {
    scratch.Write("scenes/a b/box.json", scene(light, ""));
    scratch.Write("lacking.json", scene(light, R"(, "casts_shadow": false)"));
    ASSERT_EQ(Gnomon({"render", "lacking.json", "--out", "drawn"}), 0) << err;
    mask = ReadPng<std::uint8_t>(scratch.path() / "drawn/stencil-0.png");
    EXPECT_EQ(JudgeMask(), 1) << err;
    EXPECT_THAT(out, HasSubstr(R"(The wrong shadow is that of objects[2] "chest".)"));
    EXPECT_THAT(out, testing::Not(HasSubstr("crate")));
    EXPECT_THAT(out, HasSubstr("The engine's fault, or the device's?"));
    EXPECT_EQ(TakeNextStep(), 0) << out << err;
    EXPECT_THAT(out, HasSubstr("1 case: 1 pass"));
  }
}

TEST_F(JudgeCommand, BlamesNoCasterForShadowOutsideEveryVolume) {
  mask.at(5, 6) = 1;
  EXPECT_EQ(JudgeMask(), 1);
  EXPECT_THAT(out, HasSubstr("Shadow lies where no caster's volume does"));
}

TEST_F(JudgeCommand, HoldsEachSampleToItsOwnPosition) {
  std::string scene = kScene;
  scene.insert(scene.find(R"("translate")"), R"("rotate": [0, 25, 0], )");
  scratch.Write("four.json", scene.insert(1, R"("samples": 4, )"));
  ASSERT_EQ(Gnomon({"render", "four.json", "--out", "four"}), 0) << err;
  Words judge{"judge", "four.json", "--masks", "four", "--subpixel-bits", "8"};
  EXPECT_EQ(Gnomon(judge), 0) << out << err;

  judge.insert(judge.end(),
               {"--sample-positions", "0.375,0.875,0.875,0.625,0.125,0.375,0.625,0.125"});
  EXPECT_EQ(Gnomon(judge), 1) << err;
  EXPECT_THAT(out, HasSubstr(R"(capture "mask-0-sample-)"));
  EXPECT_THAT(out, HasSubstr("would pass with --sample-positions 0.375,0.125,0.875,0.375,"));
  judge.back() = "0,0,0.5,0.5";
  EXPECT_EQ(Gnomon(judge), 2);
  EXPECT_THAT(err, HasSubstr("four.json: samples: it has 4, and --sample-positions gives 2"));
}

// The near plane is so close that a step of 16 bits is about a seventh of the box.
TEST_F(JudgeCommand, PermitsWhat16BitsOfDepthDoOnlyIfTheSceneHasThem) {
  std::string scene = kScene;
  scene.insert(scene.find(R"("up")"), R"("near": 0.01, )");
  scratch.Write("fine.json", scene);
  scratch.Write("coarse.json", scene.insert(1, R"("depth_format": "d16s8", )"));
  ASSERT_EQ(Gnomon({"render", "coarse.json", "--out", "coarse"}), 0) << err;
  EXPECT_EQ(Gnomon({"judge", "coarse.json", "--masks", "coarse"}), 0) << out << err;
  EXPECT_EQ(Gnomon({"judge", "fine.json", "--masks", "coarse"}), 1) << err;
  EXPECT_THAT(out, HasSubstr(R"(would pass with "depth_format": "d16s8" in the scene.)"));
}

TEST_F(JudgeCommand, RefusesBadInputAndWritesNothing) {
  ExpectRefusal({"judge", "scenes", "--masks", "masks"}, "masks/a b/box/mask-0.png: missing mask");
  ExpectRefusal({"judge", "scenes", "--masks", "absent"}, "--masks takes a folder");
  ExpectRefusal({"judge", "scenes", "--masks", "masks", "--polarity", "1"}, "expected lit=VALUE");
  scratch.Write("box.json", kScene);
  ExpectRefusal({"judge", "scenes/a b", "box.json", "--masks", "masks"}, "those of both");
}

TEST_F(JudgeCommand, AMaskWithNoShadowIsNoPassWhereTheShadowIsFree) {
  scratch.Write("scenes/a b/box.json", kHugeFloorScene);
  mask = Image<std::uint8_t>::Filled(96, 96);
  EXPECT_EQ(JudgeMask(), 125) << out << err;
  EXPECT_THAT(out, HasSubstr("cannot be judged"));
  EXPECT_THAT(out, HasSubstr("split it"));
}

TEST_F(JudgeCommand, ASceneThatDemandsNothingIsNoPass) {
  scratch.Write("scenes/a b/box.json",
                R"({"size": [64, 48], "lights": [{"type": "point", "position": [0, 1, 0]}]})");
  EXPECT_EQ(JudgeMask(), 125) << out << err;
  scratch.Write("scenes/a b/box.json", "{}");
  EXPECT_EQ(JudgeMask(), 125) << out << err;
}

}  // namespace
}  // namespace gnomon
