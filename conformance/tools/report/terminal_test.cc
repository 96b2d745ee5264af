#include "conformance/tools/report/terminal.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace gnomon {
namespace {

using testing::HasSubstr;
using testing::Not;

// Each has a wrong stencil plane, and the first `diagnosed` share a bug.
RunReport ManyFailures(int count, int diagnosed) {
  RunReport report{.driver = "d", .program = "gnomon"};
  Bug& bug = report.bugs.emplace_back();
  bug.trigger = "a draw";
  bug.command = "gnomon reduce smallest.json";
  for (int i = 0; i < count; ++i) {
    const std::string name = "case." + std::to_string(i);
    report.cases.push_back({.name = name,
                            .verdict = Verdict::kFail,
                            .detail = "wrong",
                            .mismatches = {{.capture = "end", .wrong_pixels = 1}},
                            .reduce_command = "gnomon reduce " + name});
    if (i >= diagnosed) continue;
    report.cases.back().diagnosis = {ClaimText(bug)};
    bug.cases.push_back(name);
  }
  if (diagnosed == 0) report.bugs.clear();
  return report;
}

std::string Printed(const RunReport& report, Verbosity verbosity = Verbosity::kBrief) {
  RunText text(verbosity, /*color=*/false);
  std::string printed;
  for (const CaseResult& each : report.cases) printed += text.OfCase(each);
  return printed + text.OfRun(report, NextCommand(report));
}

TEST(RunText, GroupsFailuresByCause) {
  const RunReport report = ManyFailures(82, 80);
  const std::string text = Printed(report);
  EXPECT_THAT(text, HasSubstr("[80 fail] Bug 1\n  Trigger:  a draw\n"));
  EXPECT_THAT(text, HasSubstr("case.0, case.1, case.2 and 77 more\n"));
  EXPECT_THAT(text,
              HasSubstr("[2 fail] Wrong stencil, not diagnosed\n  Cases:    case.80, case.81\n"));
  EXPECT_EQ(NextCommand(report), "gnomon reduce smallest.json");
}

TEST(RunText, IsShortHoweverManyCausesThereAreUnlessItIsVerbose) {
  RunReport report = ManyFailures(500, 0);
  for (CaseResult& each : report.cases) each.known_cause = "Cause of " + each.name;
  const std::string text = Printed(report);
  EXPECT_LE(std::ranges::count(text, '\n'), 30) << text;
  EXPECT_THAT(text, HasSubstr("Other causes: 492, with 492 of the cases."));
  EXPECT_THAT(Printed(report, Verbosity::kVerbose), HasSubstr("fail case.499\n"));
}

TEST(RunText, KnownFailuresDoNotCrowdOutANewOne) {
  RunReport report = ManyFailures(100, 0);
  for (int i = 0; i < 99; ++i) report.cases[i].known_cause = std::to_string(i % 20);
  const std::string text = Printed(report);
  EXPECT_THAT(text, HasSubstr("fail case.99\n"));
  EXPECT_THAT(text, HasSubstr("\n\n[1 fail] Wrong stencil"));
  EXPECT_EQ(NextCommand(report), "gnomon reduce case.99");
}

TEST(RunText, PutsNoOtherBugsTriggerUnderAKnownCause) {
  RunReport report = ManyFailures(2, 2);
  report.cases[1].known_cause = "Cracks.";
  EXPECT_THAT(Printed(report), HasSubstr("[1 fail] Known on this device: Cracks.\n  Cases:"));
}

TEST(RunText, NamesOnlyWhatDiffersFromABaseline) {
  RunReport report = ManyFailures(100, 0);
  for (CaseResult& each : report.cases) each.expectation = {"Fail", true};
  EXPECT_THAT(Printed(report), Not(HasSubstr("case.")));
  report.cases[50].expectation = {"Pass", false};
  EXPECT_THAT(Printed(report), testing::StartsWith("fail case.50 (the baseline expects Pass)\n"));
}

TEST(RunText, BlamesTheSuiteOnlyForItsOwnErrors) {
  const auto printed = [](const std::string& name, const std::string& detail) {
    return Printed({.cases = {{.name = name, .verdict = Verdict::kError, .detail = detail}}});
  };
  EXPECT_THAT(printed("./room.json", "changed input: ..."), Not(HasSubstr("suite")));
  EXPECT_THAT(printed("./room.json", "changed image: ..."), HasSubstr("the suite's own"));
  EXPECT_THAT(printed("world.box", "changed frame: ..."), HasSubstr("the suite's own"));
}

}  // namespace
}  // namespace gnomon
