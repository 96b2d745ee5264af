#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

using testing::HasSubstr;

class ExampleEngine : public ProgramTest {
 protected:
  void Draw(const std::string& flags, const std::string& device) {
    EXPECT_EQ(Shell("GALLIUM_DRIVER=" + device + " " +
                    ShellCommand({GNOMON_BINARY_DIR "/example-engine", "dump"}) + " " + flags),
              0)
        << err;
  }

  int JudgeMasks(const std::string& scenes, const std::string& device) {
    return Gnomon({"judge", scenes, "--masks", "dump/masks", "--polarity", "lit=128", "--rows",
                   "bottom-up", "--subpixel-bits", device == "softpipe" ? "4" : "8"});
  }
};

TEST_F(ExampleEngine, PassesWithCapsFromEitherSideOnBothDevices) {
  for (const char* device : {"llvmpipe", "softpipe"}) {
    for (const char* flags : {"", "--caps-from-lit-faces"}) {
      Draw(flags, device);
      EXPECT_EQ(JudgeMasks("dump/scenes", device), 0) << device << flags << out << err;
      EXPECT_THAT(out, HasSubstr("4 cases: 4 pass"));
    }
  }
}

// softpipe leaves a crack in this frame, on a diagonal that gnomon's own volume does not have.
TEST_F(ExampleEngine, ACrackOnItsOwnDiagonalIsNoFailure) {
  Draw("--frames 40", "softpipe");
  EXPECT_EQ(JudgeMasks("dump/scenes/frame-39.json", "softpipe"), 0) << out << err;
}

TEST_F(ExampleEngine, PassesWithFourSamples) {
  Draw("--frames 1 --samples 4", "llvmpipe");
  EXPECT_EQ(JudgeMasks("dump/scenes", "llvmpipe"), 0) << out << err;
}

TEST_F(ExampleEngine, FailsWithOneCapRemoved) {
  for (const char* flags : {"--no-near-cap", "--no-far-cap"}) {
    Draw(flags, "llvmpipe");
    EXPECT_EQ(JudgeMasks("dump/scenes", "llvmpipe"), 1) << flags << out << err;
    EXPECT_THAT(out, HasSubstr("fail dump/scenes/frame-"));
    EXPECT_THAT(out, testing::Not(HasSubstr("would pass")));
    EXPECT_THAT(out, HasSubstr("The wrong shadow is that of objects["));
  }
}

}  // namespace
}  // namespace gnomon
