#include "conformance/cases/fuzz/fuzz_case.h"
#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class FuzzCommandTest : public ProgramTest {
 protected:
  int Fuzz(Words arguments) {
    arguments.insert(arguments.begin(), {"fuzz", "--driver", "reference", "--no-diagnosis"});
    return Gnomon(arguments);
  }
};

TEST_F(FuzzCommandTest, ASoundDevicePassesTheFramesAskedFor) {
  EXPECT_EQ(Fuzz({"--seed", "3", "--first", "15", "--count", "10"}), 0) << err;
  EXPECT_THAT(out, HasSubstr("10 cases: 10 pass"));
  const std::string results = Contents("gnomon-out/results.json");
  for (const char* name : {"fuzz.3.15", "fuzz.3.24"}) EXPECT_THAT(results, HasSubstr(name));
  for (const char* name : {"fuzz.3.14", "fuzz.3.25"}) EXPECT_THAT(results, Not(HasSubstr(name)));
}

TEST_F(FuzzCommandTest, ADeadlineEndsARunWithoutACount) {
  EXPECT_THAT(Fuzz({"--seconds", "0.2"}), testing::AnyOf(0, 125)) << err;
}

TEST_F(FuzzCommandTest, AFailureKeepsItsFrameAndTheCommandThatRepeatsIt) {
  ASSERT_EQ(Fuzz({"--seed", "3", "--first", "18", "--count", "2", "--inject", "F23"}), 1) << err;
  EXPECT_THAT(Contents("gnomon-out/results.json"), HasSubstr("fuzz --seed 3 --first 19 --count 1"));
  const std::string saved = "gnomon-out/images/fuzz.3.19/frame.json";
  EXPECT_EQ(ParseFrameText(Contents(saved)), FuzzCase(3, 19).build());
  EXPECT_EQ(Gnomon({"run", saved, "--driver", "reference", "--out", "again"}), 0) << err;
}

// Frame 26 is the first of these with a masked clear.
TEST_F(FuzzCommandTest, LeakedStateIsTracedToItsFrameByACommandThatRepeatsIt) {
  ASSERT_EQ(Gnomon({"fuzz", "--driver-command", scripted + " --device leaky", "--first", "20",
                    "--count", "10", "--no-diagnosis"}),
            1)
      << err;
  EXPECT_THAT(out, HasSubstr("State leaked from fuzz.1.26. Failed, but passed alone: fuzz.1.28, "
                             "fuzz.1.29\n"));
  EXPECT_THAT(Contents("gnomon-out/index.html"), HasSubstr("State leaked from fuzz.1.26"));
  const std::string lead = "To repeat it: ";
  const std::size_t start = out.find(lead) + lead.size();
  EXPECT_EQ(Shell(out.substr(start, out.find('\n', start) - start)), 1) << err;
  EXPECT_THAT(out, HasSubstr("2 cases: 1 pass, 1 fail"));
  EXPECT_THAT(out, HasSubstr("State leaked from fuzz.1.26"));
}

TEST_F(FuzzCommandTest, ADeviceIsKeptForManyFramesAndThenRenewed) {
  EXPECT_EQ(
      Gnomon({"fuzz", "--driver-command", "echo >>starts; exec " + scripted, "--count", "501"}), 0)
      << err;
  EXPECT_EQ(Contents("starts"), "\n\n");
}

TEST_F(FuzzCommandTest, HistoriesHaveNamesOfTheirOwnAndExcludeSurfaces) {
  ASSERT_EQ(Fuzz({"--histories", "--first", "2", "--count", "1", "--inject", "ignored:depth.test"}),
            1)
      << err;
  EXPECT_THAT(Contents("gnomon-out/results.json"), HasSubstr("--histories --first 2 --count 1"));
  EXPECT_EQ(ParseFrameText(Contents("gnomon-out/images/fuzz.1.histories.2/frame.json")),
            HistoryFuzzCase(1, 2).build());
  ExpectRefusal({"fuzz", "--histories", "--surfaces"}, "--surfaces");
}

TEST_F(FuzzCommandTest, RunKeepsAnInputThatAnEarlierReportHolds) {
  ASSERT_EQ(Gnomon({"fuzz", "--driver", "reference", "--inject", "F3", "--seed", "01", "--first",
                    "059", "--count", "1", "--no-diagnosis"}),
            1)
      << out << err;
  ExpectRefusal({"run", "gnomon-out/images/fuzz.1.59/frame.json", "--driver", "reference"},
                "give another --out");
}

}  // namespace
}  // namespace gnomon
