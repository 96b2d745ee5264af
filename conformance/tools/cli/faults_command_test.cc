// Faults in front of OSMesa: injected by the program, and written independently round GL calls.
#include <nlohmann/json.hpp>
#include <sstream>

#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Not;

class FaultCommands : public ProgramTest {
 protected:
  nlohmann::json Results() const {
    return nlohmann::json::parse(Contents("gnomon-out/results.json"));
  }
};

TEST_F(FaultCommands, InjectionIsDiagnosedAndShownInEveryReport) {
  ASSERT_EQ(Gnomon({"run", "stencil.*", "--driver", "osmesa", "--inject", "F6"}), 1);
  const std::string sentence =
      "Back faces use the front faces' write mask: reproduces 1 of 1 failure (F6)";
  EXPECT_THAT(out, HasSubstr(sentence));
  EXPECT_THAT(out, HasSubstr("behind the injected fault F6"));
  EXPECT_THAT(Contents("gnomon-out/index.html"), HasSubstr("write mask: reproduces 1 of 1"));
  const nlohmann::json results = Results();
  EXPECT_EQ(results["diagnosis"][0], sentence);
  for (const nlohmann::json& each : results["cases"]) {
    EXPECT_EQ(each["diagnosis"].empty(), each["name"] != "stencil.per_face.write_mask");
  }
}

TEST_F(FaultCommands, RefuseAnUnknownFaultAndABaselineOfAnInjectedOne) {
  ExpectRefusal({"run", "--inject", "F99"}, "no fault is named");
  ExpectRefusal({"selfcheck", "F99"}, "no fault is named");
  ExpectRefusal({"run", "--inject", "F1", "--baseline", "b", "--update-baseline"}, "excludes");
}

TEST_F(FaultCommands, SelfcheckFailsIfAFaultSurvives) {
  EXPECT_EQ(Gnomon({"selfcheck", "--cases", "stencil.ops.*", "F9"}), 0);
  EXPECT_EQ(Gnomon({"selfcheck", "--sample", "5", "--cases", "stencil.ops.*"}), 1);
  EXPECT_THAT(out, HasSubstr("F39: Vertex indices are cut to 16 bits\n  SURVIVES"));
}

TEST_F(FaultCommands, TheDevicesTieRuleIsReported) {
  EXPECT_EQ(Gnomon({"run", "ties.rule.*", "--driver", "reference"}), 0);
  EXPECT_THAT(out, HasSubstr("Tie rule: top-left"));
  EXPECT_EQ(Gnomon({"run", "ties.rule.*", "--driver", "osmesa:llvmpipe"}), 0);
  EXPECT_THAT(out, HasSubstr("Tie rule: bottom-left"));
}

// softpipe's initial depth bounds reject everything, which no fault models.
TEST_F(FaultCommands, ADeviceThatLosesDrawsGetsNoFaultThatOnlyHappensToLoseThem) {
  EXPECT_EQ(
      Gnomon({"run", "depth.*", "ties.shared.*", "alone.depth.*", "--driver", "osmesa:softpipe"}),
      1);
  EXPECT_THAT(out, Not(HasSubstr("@depth.bounds_test")));
}

// The Injection tests put every listed fault in front of every driver.
TEST_F(FaultCommands, TheCasesThatSelfcheckNamesCatchTheFaultInFrontOfOsMesa) {
  ASSERT_EQ(Gnomon({"faults"}), 0);
  ASSERT_THAT(out, HasSubstr("\nF16\t"));
  ASSERT_EQ(Gnomon({"selfcheck", "F16", "--cases", "clear.*"}), 0);
  std::istringstream names(out.substr(out.rfind(':') + 1));
  Words run{"run", "--no-diagnosis", "--driver", "osmesa:llvmpipe"};
  for (std::string name; names >> name;) run.push_back(name);
  EXPECT_EQ(Gnomon(run), 0);
  run.insert(run.end(), {"--inject", "F16"});
  EXPECT_EQ(Gnomon(run), 1);
  EXPECT_THAT(out, Not(HasSubstr(" pass,")));
}

struct Bug {
  const char* name;
  const char* listed_as;  // Null if no list has it.
};

class BrokenGl : public FaultCommands, public ::testing::WithParamInterface<Bug> {};

TEST_P(BrokenGl, IsCaughtAndGetsItsOwnNameOrNone) {
  const std::string driver =
      ShellCommand({GNOMON_BINARY_DIR "/tests/broken_gl_driver", "--device", GetParam().name});
  ASSERT_EQ(Gnomon({"run", "[bcdegr]*", "pairs.clamp.00", "facing.*", "s[ht]*", "alone.stencil.*",
                    "pairs.core.0[0-3]", "--driver-command", driver, "--jobs", "2"}),
            1)
      << err;
  const Words diagnosis = Results()["diagnosis"];
  if (GetParam().listed_as == nullptr) {
    EXPECT_THAT(diagnosis, Each(Not(HasSubstr("reproduces"))));
    EXPECT_THAT(diagnosis, Contains(HasSubstr("nearest passing case")));
  } else {
    EXPECT_THAT(diagnosis.at(0), HasSubstr(GetParam().listed_as));
    EXPECT_THAT(diagnosis, Each(Not(HasSubstr("No fault"))));
  }
}

INSTANTIATE_TEST_SUITE_P(Bugs, BrokenGl,
                         ::testing::Values(Bug{"wrap", "(F9)"}, Bug{"write_mask", "(F6)"},
                                           Bug{"clear", "(F17)"}, Bug{"skip", "(F29)"},
                                           Bug{"slope", "(F34)"}, Bug{"invert", nullptr},
                                           Bug{"equal", nullptr}, Bug{"top_bit", nullptr},
                                           Bug{"last_triangle", nullptr}, Bug{"turn", nullptr}),
                         [](const auto& bug) { return std::string(bug.param.name); });

}  // namespace
}  // namespace gnomon
