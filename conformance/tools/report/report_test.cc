#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/terminal.h"

namespace gnomon {
namespace {

using enum Verdict;
using testing::HasSubstr;
using testing::Not;

// A case for each verdict, named after it, then a known failure and an unexpected pass.
RunReport EveryVerdict() {
  RunReport report{.driver = "d", .program = "gnomon"};
  for (const Verdict verdict : ValuesOf<Verdict>()) {
    report.cases.push_back({.name = std::string(NameOf(verdict)), .verdict = verdict});
  }
  report.cases.push_back({.name = "known", .verdict = kFail, .expectation = {{"Fail", true}}});
  report.cases.push_back({.name = "fixed", .verdict = kPass, .expectation = {{"Fail", false}}});
  return report;
}

RunReport WithRubbishEverywhere() {
  const std::string text = std::string("<script>\"'&]]>\x1b\xff\xef\xbf\xbf") + '\0' + "end";
  return {
      .driver = text,
      .device = {.renderer = text, .driver_version = text, .library = text},
      .program = text,
      .cases = {{.name = text, .purpose = text, .verdict = kCrash, .detail = text, .log = text}}};
}

TEST(Report, TheOutcomeIsTheGravestThingThatHappened) {
  const auto outcome = [](Verdict a, Verdict b) {
    return RunReport{.cases = {{.verdict = a}, {.verdict = b}}}.Outcome();
  };
  EXPECT_EQ(outcome(kWarn, kUnsupported), kPass);
  EXPECT_EQ(outcome(kUnsupported, kUnsupported), kUnsupported);
  EXPECT_EQ(outcome(kPass, kTimeout), kFail);
  EXPECT_EQ(outcome(kFail, kError), kError);
}

TEST(Report, TheSummaryCountsEachVerdictApart) {
  EXPECT_EQ(Summary(EveryVerdict()),
            "9 cases: 2 pass, 1 warn, 2 fail, 1 unsupported, 1 crash, 1 timeout, 1 error; "
            "1 changed from the baseline");
}

TEST(Report, JunitFailsWhatFailsTheRun) {
  pugi::xml_document junit;
  ASSERT_TRUE(junit.load_string(JunitXml(EveryVerdict()).c_str()));
  const auto names = [&](const std::string& element, const char* total) {
    const auto tests = junit.select_nodes(("//testcase[" + element + "]/@name").c_str());
    EXPECT_EQ(junit.first_child().child("testsuite").attribute(total).as_uint(), tests.size());
    std::string text;
    for (const auto& each : tests) text.append(each.attribute().value()).append(" ");
    return text;
  };
  EXPECT_EQ(names("failure", "failures"), "fail fixed ");
  EXPECT_EQ(names("error", "errors"), "crash timeout error ");
  EXPECT_EQ(names("skipped", "skipped"), "unsupported known ");
}

TEST(Report, ThePagePutsFailuresBeforeKnownOnesAndTheTableLast) {
  RunReport report = EveryVerdict();
  report.cases[0].free_pixel_share = 0.0125;
  const std::string page = Page(report);
  EXPECT_LT(page.find("id=\"fixed\""), page.find("id=\"warn\""));
  EXPECT_LT(page.find("id=\"known\""), page.find("<table>"));
  EXPECT_THAT(page, Not(HasSubstr("id=\"pass\"")));
  EXPECT_THAT(page, HasSubstr("1.25 %"));
  EXPECT_THAT(page, HasSubstr("prefers-color-scheme: dark"));
  EXPECT_THAT(page, Not(HasSubstr("://")));
}

TEST(Report, TheSamplesOfAnImageShareALine) {
  CaseResult result;
  for (const char* capture : {"end-s1", "end-s2", "other-s2", "end-s3", "end"})
    result.mismatches.push_back({.capture = capture, .wrong_pixels = 7});
  result.mismatches.push_back({.capture = "end-s2", .plane = Plane::kDepth});
  EXPECT_THAT(
      ExplainingLines(result),
      testing::ElementsAre(testing::ContainsRegex("end-s1.*other samples: s2 7, s3 7$"),
                           HasSubstr("other-s2"), HasSubstr("\"end\""), HasSubstr("depth")));
}

TEST(Report, ADriversTextBreaksNoFormat) {
  const RunReport report = WithRubbishEverywhere();
  const auto results = nlohmann::json::parse(ResultsJson(report));
  EXPECT_THAT(results.at("cases").at(0).at("log").get<std::string>(), testing::EndsWith("end"));
  EXPECT_THAT(Page(report), Not(HasSubstr("<script>")));
  for (const std::string& text :
       {JunitXml(report), Page(report), RunText(Verbosity::kBrief, false).OfCase(report.cases[0]),
        RunText(Verbosity::kBrief, false).OfRun(report)}) {
    EXPECT_EQ(text.find_first_of(std::string("\x1b\xff\0", 3)), std::string::npos);
    EXPECT_THAT(text, HasSubstr("\uFFFD\uFFFD\uFFFD\uFFFDend"));
  }
  EXPECT_THAT(JunitXml(report), Not(testing::ContainsRegex("&#|<script")));
}

}  // namespace
}  // namespace gnomon
