// The faults that the program injects.
#include <nlohmann/json.hpp>
#include <sstream>

#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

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
  const std::string sentence = "Back faces use the front faces' write mask (F6)";
  EXPECT_THAT(out, HasSubstr("Effect:   " + sentence));
  EXPECT_THAT(out, HasSubstr("behind the injected fault F6"));
  EXPECT_THAT(Contents("gnomon-out/index.html"), HasSubstr("write mask (F6)</h3>"));
  const nlohmann::json results = Results();
  EXPECT_THAT(results["diagnosis"][0].get<std::string>(), testing::StartsWith(sentence + ". "));
  const nlohmann::json& bug = results["bugs"].at(0);
  EXPECT_EQ(bug["fault"], "F6");
  for (const nlohmann::json& each : results["cases"]) {
    const bool failed = each["verdict"] == "fail";
    EXPECT_EQ(each["diagnosis"].empty(), !failed);
    EXPECT_EQ(each["reduce_command"].get<std::string>().empty(), !failed);
    EXPECT_EQ(std::ranges::count(bug["cases"], each["name"]), failed ? 1 : 0);
  }
  const std::string command = bug["reduce_command"];
  EXPECT_THAT(out, testing::EndsWith("Next:    " + command + "\n"));
  EXPECT_EQ(Shell(command), 0) << err;
  EXPECT_THAT(out, HasSubstr(sentence));
}

TEST_F(FaultCommands, ShardsThatFindOneBugAreMergedIntoOne) {
  std::size_t failures = 0;
  for (const std::string part : {"1", "2"}) {
    ASSERT_EQ(Gnomon({"run", "clear.masked.*", "--driver", "reference", "--inject", "F16",
                      "--shard", part + "/2", "--out", part}),
              1);
    failures += nlohmann::json::parse(Contents(part + "/results.json"))["summary"]["fail"]
                    .get<std::size_t>();
  }
  EXPECT_EQ(Gnomon({"report", "merge", "1", "2", "--out", "gnomon-out"}), 1) << err;
  const nlohmann::json results = Results();
  ASSERT_EQ(results["bugs"].size(), 1);
  EXPECT_EQ(results["bugs"][0]["cases"].size(), failures);
  EXPECT_EQ(results["diagnosis"].size(), 1);
  EXPECT_NE(Contents("gnomon-out/" + results["bugs"][0]["smallest_frame"].get<std::string>()), "");
}

TEST_F(FaultCommands, ARunWithoutADiagnosisStillOffersToReduce) {
  ASSERT_EQ(Gnomon({"run", "clear.masked.rect", "--driver", "reference", "--inject", "F16",
                    "--no-diagnosis"}),
            1);
  EXPECT_THAT(out, HasSubstr(" reduce clear.masked.rect --driver reference --inject F16\n"));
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

}  // namespace
}  // namespace gnomon
