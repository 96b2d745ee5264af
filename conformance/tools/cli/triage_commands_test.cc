#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

using testing::HasSubstr;
using Triage = ProgramTest;

TEST_F(Triage, ReduceWritesAFrameThatRunAndTheDriverTake) {
  scratch.Write("box.json", kBoxScene);
  ASSERT_EQ(Gnomon({"reduce", "box.json", "--driver", "reference", "--inject", "F29"}), 0) << err;
  EXPECT_EQ(out, Contents("gnomon-reduced/report.md"));
  EXPECT_THAT(out, HasSubstr("gnomon run frame.json --driver reference --inject F29\n"));
  const auto files = FilesIn(scratch.path() / "gnomon-reduced");
  for (const char* name : {"expected.png", "actual.png", "difference.png", "device.txt",
                           "diagnosis.txt", "explanation.txt"}) {
    EXPECT_TRUE(files.contains(name)) << name;
  }
  const std::string frame = "gnomon-reduced/frame.json";
  EXPECT_EQ(Gnomon({"run", frame, "--driver", "reference", "--inject", "F29", "--no-diagnosis"}),
            1);
  EXPECT_EQ(Gnomon({"run", frame, "--driver", "reference"}), 0);
  EXPECT_EQ(Shell(ShellCommand({GNOMON_BINARY_DIR "/gnomon-driver-reference", "--replay", frame})),
            0);
}

TEST_F(Triage, CrashesAndErrorsAreShrunkAndPlaced) {
  for (const std::string order : {"crash", "error"}) {
    const std::string file = FrameFile(order);
    ASSERT_EQ(Gnomon({"reduce", file, "--driver-command", scripted}), 0) << err;
    EXPECT_THAT(out, HasSubstr(order == "crash" ? "driver crashes" : "driver reports an error"));
    const Frame reduced = ReadFrameFile(scratch.path() / "gnomon-reduced/frame.json");
    ASSERT_EQ(reduced.commands.size(), 2U);
    EXPECT_EQ(reduced.commands.front(), Command(Marker{order}));
    EXPECT_THAT(Contents("gnomon-reduced/driver.log"), HasSubstr("told to " + order));

    EXPECT_EQ(Gnomon({"explain", file, "--driver-command", scripted}), 1);
    EXPECT_THAT(out, HasSubstr("First wrong: commands[1], marker \"" + order + "\"\n"));
  }
}

TEST_F(Triage, APassIsNoReductionAndLeavesNoFolder) {
  const std::string file = FrameFile("idle");
  EXPECT_EQ(Gnomon({"reduce", file, "--driver", "reference"}), 1);
  EXPECT_THAT(err, HasSubstr("nothing to reduce"));
  EXPECT_EQ(Gnomon({"reduce", FrameFile("decline"), "--driver-command", scripted}), 125);
  EXPECT_FALSE(exists(scratch.path() / "gnomon-reduced"));

  EXPECT_EQ(Gnomon({"explain", file, "--driver", "reference", "--pixel", "7,3"}), 0);
  EXPECT_THAT(out, HasSubstr("165 -> 1"));
  EXPECT_EQ(Gnomon({"explain", "decline.json", "--driver-command", scripted}), 125);
}

TEST_F(Triage, BadInputIsRefused) {
  const std::string file = FrameFile("scribble");
  ExpectRefusal({"explain", file, "--driver", "reference", "--pixel", "8,0"}, "outside the image");
  ExpectRefusal({"explain", file, "--pixel", "8"}, "must be X,Y");
  ExpectRefusal({"explain", file, "--capture", "absent"}, "none of that name");
  ExpectRefusal({"reduce", "stencil.*"}, "name one");
  ExpectRefusal({"reduce", file, "--inject", "F0"}, "F0");
  scratch.Write("report.md", "mine");
  ExpectRefusal({"reduce", file, "--driver-command", scripted, "--out", "."}, "is in the way");
}

}  // namespace
}  // namespace gnomon
