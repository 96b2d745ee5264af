#include "conformance/run/baseline.h"

#include <gmock/gmock.h>

#include "conformance/goldens/test_support.h"

namespace gnomon {
namespace {

using enum Verdict;
using testing::ElementsAre;

std::vector<Verdict> Accepted(const std::string& text, const std::string& name = "a") {
  std::vector<Verdict> verdicts;
  for (const Verdict verdict : ValuesOf<Verdict>()) {
    if (Baseline("b.txt", text).Compare(name, verdict).met) verdicts.push_back(verdict);
  }
  return verdicts;
}

std::string Updated(const std::string& text, const std::map<std::string, Verdict>& verdicts) {
  std::vector<CaseResult> results;
  results.reserve(verdicts.size());
  for (const auto& [name, verdict] : verdicts)
    results.push_back({.name = name, .verdict = verdict});
  return Baseline("b.txt", text).Updated(results);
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
  EXPECT_THAT(Accepted("\xef\xbb\xbf a , Fail \r\n\r\n  # a,Crash\r\n"), ElementsAre(kFail));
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
            "# Why.\nz,Fail\n\nsame,Fail,0.5\nworse,Crash\nerror,Crash\nf,Flake\nnew,Fail\n");
}

TEST(Baseline, AnUpdateKeepsTheByteOrderMarkAndLineEnds) {
  EXPECT_EQ(Updated("\xef\xbb\xbf#\r\n", {{"a", kFail}}), "\xef\xbb\xbf#\r\na,Fail\r\n");
}

}  // namespace
}  // namespace gnomon
