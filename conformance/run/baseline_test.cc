#include "conformance/run/baseline.h"

#include <gmock/gmock.h>

#include "conformance/run/goldens/test_support.h"

namespace gnomon {
namespace {

using enum Verdict;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

bool Holds(const std::string& text, CaseResult result) {
  Baseline("b.txt", text).Hold(result);
  return result.expectation->met;
}

// With so many wrong pixels in each plane.
CaseResult Failure(const std::map<Plane, int>& planes) {
  CaseResult result{.name = "a", .verdict = kFail};
  for (const auto& [plane, pixels] : planes) {
    result.mismatches.push_back({.plane = plane, .wrong_pixels = pixels});
  }
  return result;
}

std::string Recorded(const std::string& text, const std::vector<CaseResult>& results) {
  return Baseline("b.txt", text).Updated(results, OracleProfile());
}

std::vector<Verdict> Accepted(const std::string& text, const std::string& name = "a") {
  std::vector<Verdict> verdicts;
  for (const Verdict verdict : ValuesOf<Verdict>()) {
    if (verdict != kError && Holds(text, {.name = name, .verdict = verdict}))
      verdicts.push_back(verdict);
  }
  return verdicts;
}

// Without the notes.
std::string Updated(const std::string& text, const std::map<std::string, Verdict>& verdicts) {
  std::vector<CaseResult> results;
  results.reserve(verdicts.size());
  for (const auto& [name, verdict] : verdicts)
    results.push_back({.name = name, .verdict = verdict});
  const std::string updated = Recorded(text, results);
  const std::size_t notes = updated.find("# gnomon.");
  return updated.substr(0, notes - (updated[notes - 2] == '\r' ? 2 : 1));
}

TEST(Baseline, AnUnlistedCaseMustPassOrWarn) {
  EXPECT_THAT(Accepted("b,Fail"), ElementsAre(kPass, kWarn));
}

TEST(Baseline, AListedCaseMustKeepItsVerdict) {
  EXPECT_THAT(Accepted("a,Fail"), ElementsAre(kFail));
  EXPECT_THAT(Accepted("a,Skip"), ElementsAre(kUnsupported));
  EXPECT_THAT(Accepted("a,Crash"), ElementsAre(kCrash));
  EXPECT_THAT(Accepted("a,Timeout"), ElementsAre(kTimeout));
  EXPECT_THAT(Accepted("a,Warn"), ElementsAre(kPass, kWarn));
}

TEST(Baseline, ReadsTheResultFilesOfDeqpRunner) {
  EXPECT_THAT(Accepted("a,ExpectedFail,0.25"), ElementsAre(kFail, kCrash, kTimeout));
  EXPECT_THAT(Accepted("a,Flake,1e-3"), ElementsAre(kPass, kWarn, kFail, kCrash, kTimeout));
  EXPECT_THAT(Accepted("a,UnexpectedImprovement(Skip)"), ElementsAre(kUnsupported));
}

TEST(Baseline, ReadsFilesAsPeopleSaveThem) {
  EXPECT_THAT(Accepted(" a , Fail \r\n\r\n  # a,Crash\r\n"), ElementsAre(kFail));
  EXPECT_THAT(Accepted("# Why.,,\r,,\rb,Fail,,\ra,Fail,0.5,"), ElementsAre(kFail));
  EXPECT_THAT(Accepted("x,1.json,Fail,2", "x,1.json"), ElementsAre(kFail));
  EXPECT_THAT(Accepted(R"("x,""1"".json","Fail",1E-03)", R"(x,"1".json)"), ElementsAre(kFail));
  EXPECT_THAT(Accepted("b,Fail\n\xef\xbb\xbf"
                       "a,Fail"),
              ElementsAre(kFail));
}

TEST(Baseline, AMistakeIsRefusedWithItsLine) {
  EXPECT_THAT([] { Accepted("a,Fail\n#\na,Fail"); }, IsRefused("b.txt:3: a is already on line 1"));
  EXPECT_THAT([] { Accepted("\na,Broken"); }, IsRefused("b.txt:2: unknown status \"Broken\""));
  for (const char* text : {"a", "a,", ",Fail", "a,1.5", "a;Fail"}) {
    EXPECT_THAT([&] { Accepted(text); }, IsRefused("b.txt:1: expected name,Status")) << text;
  }
}

TEST(Baseline, AnUpdateRecordsAllButPassesAndErrorsOfTheSuite) {
  EXPECT_EQ(Updated("", {{"a", kPass},
                         {"b", kWarn},
                         {"c", kFail},
                         {"d", kUnsupported},
                         {"e", kCrash},
                         {"f", kTimeout},
                         {"g", kError}}),
            "b,Warn\nc,Fail\nd,Skip\ne,Crash\nf,Timeout\n");
}

TEST(Baseline, AnUpdateKeepsCommentsAndWhatItHasNoNewsOf) {
  EXPECT_EQ(Updated("# Why.\nz,Fail\n\nfixed,Fail\nsame,Fail,0.5\nworse,Fail\nerror,Crash\nf,Flake",
                    {{"fixed", kPass},
                     {"same", kFail},
                     {"worse", kCrash},
                     {"error", kError},
                     {"f", kPass},
                     {"new", kFail}}),
            "# Why.\nz,Fail\n\nsame,Fail,0.5\nerror,Crash\nf,Flake\nnew,Fail\nworse,Crash\n");
}

TEST(Baseline, AnUpdateKeepsTheLineEnds) {
  EXPECT_EQ(Updated("#\r\n", {{"a", kFail}}), "#\r\n\r\na,Fail\r\n");
}

TEST(Baseline, AFailureMustKeepItsPlanesAndAboutItsSize) {
  using enum Plane;
  const std::string text = Recorded("", {Failure({{kStencil, 400}})});
  EXPECT_THAT(text, HasSubstr("\n# gnomon.signature: stencil=400 of a\n"));
  EXPECT_TRUE(Holds(text, Failure({{kStencil, 400}})));
  EXPECT_TRUE(Holds(text, Failure({{kStencil, 440}})));
  EXPECT_FALSE(Holds(text, Failure({{kStencil, 800}})));
  EXPECT_FALSE(Holds(text, Failure({{kStencil, 200}})));
  EXPECT_FALSE(Holds(text, Failure({{kDepth, 400}})));
  EXPECT_FALSE(Holds(text, Failure({{kStencil, 400}, {kColor, 1}})));
  EXPECT_FALSE(Holds(text, Failure({}))) << "an error of the API";
  EXPECT_TRUE(Holds("a,Fail", Failure({{kDepth, 9}})));
}

TEST(Baseline, AFailureMustKeepItsPatternOrItsError) {
  CaseResult failure = Failure({{Plane::kStencil, 400}});
  failure.mismatches[0].pattern = ":0";
  const std::string zeros = Recorded("", {failure});
  EXPECT_TRUE(Holds(zeros, failure));
  EXPECT_FALSE(Holds(zeros, Failure({{Plane::kStencil, 400}})));

  const auto error = [](const char* message) {
    return CaseResult{.name = "a", .verdict = kFail, .detail = message};
  };
  const std::string text = Recorded("", {error("image 0x55d0c0ffee10: 0x80070057")});
  EXPECT_TRUE(Holds(text, error("image 0x7fd0deadbe20: 0x80070057")));
  EXPECT_FALSE(Holds(text, error("image 0x55d0c0ffee10: 0x887a0005")));
}

TEST(Baseline, TheCommentOfAGroupThatEmptiesDoesNotJoinTheNext) {
  EXPECT_EQ(Updated("# A.\na,Fail\n# B.\nb,Fail\n", {{"a", kPass}}), "# A.\n\n# B.\nb,Fail\n");
}

TEST(Baseline, AFailureThatChangesLosesItsKnownCause) {
  const std::string text =
      Recorded("# Why.\na,Fail\nb,Fail\n", {Failure({{Plane::kStencil, 400}})});
  CaseResult same = Failure({{Plane::kStencil, 400}});
  Baseline("b.txt", text).Recognize(same);
  EXPECT_EQ(same.known_cause, "Why.");

  CaseResult other = Failure({{Plane::kDepth, 7}});
  Baseline("b.txt", text).Recognize(other);
  EXPECT_EQ(other.known_cause, "");
  EXPECT_EQ(other.known_difference, "stencil=400 there, and depth=7 here");
  EXPECT_THAT(Recorded(text, {other}),
              StartsWith("# Why.\nb,Fail\n\na,Fail\n\n# gnomon.signature: depth=7 of a\n"));
}

TEST(Baseline, AnUpdateWithNoNewsChangesNothing) {
  const std::vector<CaseResult> results{Failure({{Plane::kColor, 9}}), {.name = "b"}};
  const std::string text = Recorded("# Mine.\nc,Skip\n", results);
  EXPECT_EQ(Recorded(text, results), text);
  EXPECT_EQ(Recorded(text, {}), text);
}

TEST(Baseline, OnceWrittenByGnomonItTellsNewCasesFromChangedOnes) {
  const std::string text = Recorded("", {{.name = "old"}, {.name = "w", .verdict = kWarn}});
  EXPECT_THAT(Accepted(text, "old"), ElementsAre(kPass));
  EXPECT_THAT(Accepted(text, "new"), ElementsAre(kPass, kUnsupported));
  EXPECT_THAT(Accepted(text, "w"), ElementsAre(kPass, kWarn));
}

TEST(Baseline, WithoutNotesItHasSeenOnlyTheStoredCasesOfTheFirstRelease) {
  for (const std::string& text : {std::string("b,Fail"), Recorded("b,Fail", {})}) {
    const auto holds = [&](const char* name, Verdict verdict) {
      return Holds(text, {.name = name, .verdict = verdict, .stored = true});
    };
    EXPECT_FALSE(holds("stencil.ops.incr_wrap", kUnsupported));
    EXPECT_TRUE(holds("samples.newer", kUnsupported));
    EXPECT_TRUE(holds("samples.newer", kPass));
    EXPECT_FALSE(holds("samples.newer", kFail));
  }
}

TEST(Baseline, NoticesFewerSubpixelBitsAndLostDepth) {
  const Baseline baseline("b.txt", Recorded("", {}));
  DeviceProfile profile = OracleProfile();
  profile.subpixel_bits = 12;
  EXPECT_THAT(baseline.notes().Losses(profile), ElementsAre());
  profile.subpixel_bits = 4;
  profile.capabilities.erase(Capability::kDepthReadback);
  EXPECT_THAT(baseline.notes().Losses(profile),
              ElementsAre(HasSubstr("4 sub-pixel bits"), HasSubstr("depth")));
  EXPECT_THAT(Baseline("b.txt", "a,Fail").notes().Losses(profile), ElementsAre());
}

TEST(Baseline, NotesSurviveSortingAndPaddingAndADamagedOneIsRefused) {
  EXPECT_FALSE(Holds("# gnomon.signature: depth=9 of a,,\r\nb,Fail,\r\na,Fail,",
                     Failure({{Plane::kColor, 9}})));
  for (const char* note : {"signature: depth of a", "signature: depth=9", "cases: 12345",
                           "depth: yes", "subpixel_bits: 8x"}) {
    EXPECT_THAT([&] { Accepted(std::string("# gnomon.") + note); }, IsRefused("b.txt:1: gnomon."))
        << note;
  }
}

}  // namespace
}  // namespace gnomon
