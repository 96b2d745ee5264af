#include "conformance/tools/diagnosis/diagnosis.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "conformance/cases/catalogue.h"
#include "conformance/judge/judge.h"
#include "conformance/tools/diagnosis/selfcheck.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::vector<Case> CasesStarting(std::initializer_list<const char*> starts) {
  std::vector<Case> cases = LatticeCases();
  std::erase_if(cases, [&](const Case& each) {
    return std::ranges::none_of(starts,
                                [&](const char* start) { return each.name.starts_with(start); });
  });
  return cases;
}

Diagnosis DiagnosisOf(const std::vector<Case>& cases,
                      const std::function<Frame(const Frame&)>& device) {
  std::vector<Observed> run;
  for (const Case& each : cases) {
    const Frame frame = each.build();
    const Captures captures = Rasterize(device(frame));
    const bool failed = Judge(frame, OracleProfile(), captures).Fails();
    run.push_back({&each, failed, failed ? captures : Captures{}});
  }
  return Diagnose(run, OracleProfile());
}

TEST(Diagnosis, NamesTwoFaultsOfOneDeviceEachWithItsOwnFailures) {
  const Diagnosis diagnosis =
      DiagnosisOf(CasesStarting({"stencil.", "clear.", "depth."}), [](const Frame& frame) {
        return FaultNamed("F34").rewrite(FaultNamed("F16").rewrite(frame));
      });
  ASSERT_GE(diagnosis.of_run.size(), 2);
  EXPECT_THAT(diagnosis.of_run[0], HasSubstr("(F16)"));
  EXPECT_THAT(diagnosis.of_run[1],
              ::testing::ContainsRegex("reproduces 2 of [0-9]+ failures \\(F34\\)"));
  EXPECT_THAT(diagnosis.of_run, Not(Contains(HasSubstr("No fault"))));
}

TEST(Diagnosis, NamesAFaultThatWaitsForASetting) {
  const char* name = "ignored:stencil.front.write_mask@blend=multiply";
  const Diagnosis diagnosis =
      DiagnosisOf(CasesStarting({"pairs.core.", "stencil."}), FaultNamed(name).rewrite);
  ASSERT_THAT(diagnosis.of_run, Not(IsEmpty()));
  EXPECT_THAT(diagnosis.of_run, Contains(HasSubstr(name)));
}

// Saturation in place of wrapping reproduces this failure, but passing cases contradict it.
TEST(Diagnosis, GivesHintsAndNoNameWhereTheRunContradictsEveryFault) {
  const Diagnosis diagnosis =
      DiagnosisOf(CasesStarting({"stencil.", "pairs.core.0"}), [](const Frame& frame) {
        const bool hundreds = std::ranges::any_of(frame.commands, [](const Command& command) {
          return std::holds_alternative<Draw>(command) && std::get<Draw>(command).count > 1000;
        });
        return hundreds ? FaultNamed("F9").rewrite(frame) : frame;
      });
  EXPECT_THAT(diagnosis.of_run,
              ElementsAre("No fault was found for 1 of 1 failure",
                          HasSubstr("stencil.front.on_pass=decr_wrap"),
                          HasSubstr("stencil.limits.wrapping"),
                          HasSubstr("nearest passing case is stencil.order.wrapping")));
}

TEST(Selfcheck, ReportsWhatTheCasesCannotCatch) {
  const std::vector<Case> cases = CasesStarting({"stencil.ops.incr_wrap"});
  const Selfchecker checker(cases);
  EXPECT_THAT(checker.CasesThatCatch(std::array{FaultNamed("F9"), FaultNamed("F39")}, 1),
              ElementsAre(ElementsAre("stencil.ops.incr_wrap"), IsEmpty()));
  const std::vector<Mutant> survivors =
      checker.Survivors({*MutantNamed("ignored:stencil.test"), *MutantNamed("ignored:blend")});
  ASSERT_EQ(survivors.size(), 1);
  EXPECT_EQ(FaultOf(survivors[0]).name, "ignored:blend");
}

}  // namespace
}  // namespace gnomon
