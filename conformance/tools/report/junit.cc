#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

void Set(pugi::xml_node node, const char* attribute, std::string_view value) {
  node.append_attribute(attribute) = PrintableLine(value).c_str();
}

pugi::xml_node AppendText(pugi::xml_node parent, const std::string& element,
                          std::string_view text) {
  const pugi::xml_node node = parent.append_child(element.c_str());
  node.text() = Printable(text).c_str();
  return node;
}

void AppendProperty(pugi::xml_node properties, std::string_view name, std::string_view value) {
  if (value.empty()) return;
  const pugi::xml_node property = properties.append_child("property");
  Set(property, "name", name);
  Set(property, "value", value);
}

// The element that tells how a test ended; a pass has none.
std::string OutcomeOf(const CaseResult& result) {
  using enum Verdict;
  const Verdict verdict = result.verdict;
  if (!result.FailsRun()) return verdict == kPass || verdict == kWarn ? "" : "skipped";
  return verdict == kCrash || verdict == kTimeout || verdict == kError ? "error" : "failure";
}

void AppendCase(pugi::xml_node suite, const RunReport& report, const CaseResult& result) {
  const pugi::xml_node test = suite.append_child("testcase");
  Set(test, "name", result.name);
  Set(test, "classname", report.driver);
  Set(test, "time", fmt::format("{:.3f}", result.seconds));

  std::string message(NameOf(result.verdict));
  if (const std::string remark = BaselineRemark(result); !remark.empty()) message += ", " + remark;
  if (!result.flaky.empty()) message += ", flaky";
  // GitLab shows only the element's text, so that starts with the verdict too.
  std::vector<std::string> lines = ExplainingLines(result);
  lines.insert(lines.begin(), {message, result.purpose});
  if (!result.detail.empty()) message += ": " + result.detail;
  if (const std::string outcome = OutcomeOf(result); !outcome.empty()) {
    lines.insert(lines.end(), result.diagnosis.begin(), result.diagnosis.end());
    lines.push_back(RepeatCommand(report, result));
    const pugi::xml_node node = AppendText(test, outcome, fmt::to_string(fmt::join(lines, "\n")));
    Set(node, "message", message);
  } else if (result.verdict == Verdict::kWarn) {
    AppendText(test, "system-out", message);
  }
  if (!result.log.empty()) AppendText(test, "system-err", result.log);
}

// What is wrong with a run and with none of its cases. A reader that sees only passes would take
// the run for a success, so each becomes a test.
struct RunProblem {
  std::string name{};
  std::string outcome{};
  std::string message{};
};

std::vector<RunProblem> ProblemsOf(const RunReport& report) {
  std::vector<RunProblem> problems;
  if (report.scope.ending == Ending::kInterrupted || report.scope.ending == Ending::kHanging) {
    problems.push_back({"(the rest of the run)", "error", PartialRemark(report)});
  }
  if (report.Outcome() == Verdict::kUnsupported) {
    problems.push_back({"(the run's evidence)", "error", LackOfEvidence(report)});
  }
  if (!report.losses.empty()) {
    problems.push_back(
        {"(the device's profile)", "failure", fmt::to_string(fmt::join(report.losses, "; "))});
  }
  return problems;
}

}  // namespace

std::string JunitXml(const RunReport& report) {
  std::map<std::string, int> outcomes;
  for (const CaseResult& result : report.cases) ++outcomes[OutcomeOf(result)];

  const std::vector<RunProblem> problems = ProblemsOf(report);
  for (const RunProblem& each : problems) ++outcomes[each.outcome];

  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  Set(suite, "name", "gnomon");
  suite.append_attribute("tests") = report.cases.size() + problems.size();
  suite.append_attribute("failures") = outcomes["failure"];
  suite.append_attribute("errors") = outcomes["error"];
  suite.append_attribute("skipped") = outcomes["skipped"];
  Set(suite, "time", fmt::format("{:.3f}", report.seconds));
  const pugi::xml_node properties = suite.append_child("properties");
  AppendProperty(properties, "device", DeviceLine(report));
  AppendProperty(properties, "partial", PartialRemark(report));
  for (const CaseResult& result : report.cases) AppendCase(suite, report, result);
  for (const RunProblem& each : problems) {
    const pugi::xml_node test = suite.append_child("testcase");
    Set(test, "name", each.name);
    Set(test, "classname", report.driver);
    Set(AppendText(test, each.outcome, each.message), "message", each.message);
  }

  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace gnomon
