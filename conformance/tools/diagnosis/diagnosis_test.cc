#include "conformance/tools/diagnosis/diagnosis.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>

#include "conformance/cases/catalogue.h"
#include "conformance/cases/faults/listed.h"
#include "conformance/tools/diagnosis/script.h"
#include "conformance/tools/diagnosis/selfcheck.h"
#include "conformance/tools/triage/outcome.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;
using Rewrite = std::function<Frame(const Frame&)>;

constexpr double kAmpleSeconds = 1e5;

std::vector<Case> CasesStarting(std::initializer_list<const char*> starts) {
  std::vector<Case> cases = LatticeCases();
  std::erase_if(cases, [&](const Case& each) {
    return std::ranges::none_of(starts,
                                [&](const char* start) { return each.name.starts_with(start); });
  });
  return cases;
}

DeviceUnderTest Drawing(const Rewrite& rewrite) {
  return {.profile = OracleProfile(),
          .replay =
              [rewrite](const Frame& frame) {
                return DriverReply{.captures = Rasterize(rewrite(frame))};
              },
          .concurrent = true};
}

std::vector<Case> Failures(std::vector<Case> cases, const DeviceUnderTest& device) {
  std::erase_if(
      cases, [&](const Case& each) { return !IsDeviceFailure(Try(each.build(), device).verdict); });
  return cases;
}

std::vector<Failure> AsFailures(const std::vector<Case>& cases, bool driver_failed = false) {
  std::vector<Failure> failures(cases.size());
  std::ranges::transform(cases, failures.begin(),
                         [&](const Case& each) { return Failure{each, driver_failed}; });
  return failures;
}

Diagnosis DiagnosisOf(const std::vector<Case>& cases, const DeviceUnderTest& device,
                      bool crashes = false) {
  return Diagnose(AsFailures(Failures(cases, device), crashes), device, kAmpleSeconds);
}

TEST(Script, KeepsThePictureOfEachCase) {
  for (const Case& each : CasesStarting({"alone.", "buffer", "clear.", "pass.", "history.faces"})) {
    const Frame frame = each.build();
    EXPECT_EQ(Rasterize(FrameOf(ScriptOf(frame))), Rasterize(frame)) << each.name;
  }
}

TEST(Diagnosis, TellsTwoBugsOfOneDeviceApartAndGivesEachItsOwnFailures) {
  const std::vector<Case> cases = CasesStarting({"stencil.per_face", "clear.masked", "depth.bias"});
  const Rewrite masks = FaultNamed("F16").rewrite;
  const Rewrite slope = FaultNamed("F34").rewrite;
  const Diagnosis diagnosis =
      DiagnosisOf(cases, Drawing([&](const Frame& frame) { return slope(masks(frame)); }));
  ASSERT_EQ(diagnosis.bugs.size(), 2);
  for (const Bug& bug : diagnosis.bugs) {
    std::vector<std::string> own;
    for (const Case& each : Failures(cases, Drawing(FaultNamed(bug.fault).rewrite)))
      own.push_back(each.name);
    EXPECT_THAT(bug.cases, testing::UnorderedElementsAreArray(own));
  }
  EXPECT_THAT(diagnosis.remarks, IsEmpty());
}

TEST(Diagnosis, NamesTheConditionsOfABugOnNoListAndNotWhatOnlyShowsIt) {
  const DeviceUnderTest device = Drawing(OnState([](State& state) {
    if (state.cull != CullMode::kNone && state.depth.compare == Compare::kGreaterEqual)
      state.depth.compare = Compare::kGreater;
  }));
  const Diagnosis diagnosis = DiagnosisOf(CasesStarting({"pairs.core."}), device);
  ASSERT_EQ(diagnosis.bugs.size(), 1) << ClaimText(diagnosis.bugs.at(0));
  const Bug& bug = diagnosis.bugs[0];
  EXPECT_THAT(bug.trigger, AllOf(HasSubstr("cull"), HasSubstr("depth.compare=greater_equal"),
                                 Not(HasSubstr("stencil"))));
  EXPECT_THAT(bug.effect, HasSubstr("depth.compare acts as greater"));
  EXPECT_EQ(bug.fault, "");
  EXPECT_EQ(bug.new_frames_failed, bug.new_frames);
  EXPECT_GT(bug.near_misses, 0);
  EXPECT_EQ(Try(diagnosis.smallest[0], device).verdict, Verdict::kFail);
}

TEST(Diagnosis, NamesNoListedFaultForANarrowerBug) {
  const Diagnosis diagnosis =
      DiagnosisOf(CasesStarting({"pairs."}), Drawing(OnState([](State& state) {
                    if (state.blend == Blend::kMultiply)
                      state.stencil.back.write_mask = state.stencil.front.write_mask;
                  })));
  ASSERT_THAT(diagnosis.bugs, Not(IsEmpty()));
  for (const Bug& bug : diagnosis.bugs) {
    EXPECT_EQ(bug.fault, "");
    EXPECT_THAT(bug.trigger, HasSubstr("blend=multiply"));
  }
}

TEST(Diagnosis, NamesTheConditionOfACrash) {
  DeviceUnderTest device = Drawing(std::identity{});
  device.replay = [sound = device.replay](const Frame& frame) {
    for (const Step& step : ScriptOf(frame).steps) {
      if (CommandAs<Draw>(step) != nullptr && step.state->depth.clamp && !step.state->depth.write)
        return DriverReply{DriverFailure{DriverFailure::Kind::kCrash, "it died"}};
    }
    return sound(frame);
  };
  const Diagnosis diagnosis =
      DiagnosisOf(CasesStarting({"pairs.clamp."}), device, /*crashes=*/true);
  ASSERT_EQ(diagnosis.bugs.size(), 1);
  EXPECT_EQ(diagnosis.bugs[0].trigger, "a draw with depth.write=false and depth.clamp=true");
  EXPECT_EQ(diagnosis.bugs[0].symptom, "it died");
}

TEST(Diagnosis, ClaimsNothingOfAFlakyDevice) {
  std::atomic<int> replays = 0;
  const DeviceUnderTest device = Drawing([&](const Frame& frame) {
    return ++replays % 2 == 0 ? frame : FaultNamed("F9").rewrite(frame);
  });
  const Diagnosis diagnosis =
      Diagnose(AsFailures(CasesStarting({"stencil.ops.incr_wrap"})), device, kAmpleSeconds);
  EXPECT_THAT(diagnosis.bugs, IsEmpty());
  EXPECT_THAT(diagnosis.remarks.at("stencil.ops.incr_wrap"), HasSubstr("flaky"));
}

TEST(Diagnosis, DoesNotTakeADeadDriverForTheCauseOfWrongPixels) {
  DeviceUnderTest device = Drawing(std::identity{});
  device.replay = [](const Frame&) {
    return DriverReply{DriverFailure{DriverFailure::Kind::kCrash, "it does not start"}};
  };
  const Diagnosis diagnosis =
      Diagnose(AsFailures(CasesStarting({"stencil.ops.zero"})), device, kAmpleSeconds);
  EXPECT_THAT(diagnosis.bugs, IsEmpty());
  EXPECT_THAT(diagnosis.remarks.at("stencil.ops.zero"), HasSubstr("it does not start"));
}

TEST(Diagnosis, NamesTheStepsOfAFaultThatNoEditOfOneStepImitates) {
  const Diagnosis diagnosis =
      DiagnosisOf(CasesStarting({"buffer."}), Drawing(FaultNamed("F28").rewrite));
  ASSERT_EQ(diagnosis.bugs.size(), 1);
  EXPECT_THAT(diagnosis.bugs[0].trigger, testing::ContainsRegex("a draw.*then .* a buffer update"));
}

TEST(Diagnosis, SaysThatItRanOutOfTime) {
  const Diagnosis diagnosis = Diagnose(AsFailures(CasesStarting({"stencil.ops.incr_wrap"})),
                                       Drawing(FaultNamed("F9").rewrite), 0);
  EXPECT_THAT(diagnosis.bugs, IsEmpty());
  EXPECT_THAT(diagnosis.cut_short, StartsWith("The diagnosis ran out of time"));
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
