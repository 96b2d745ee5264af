#include "conformance/report/junit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "conformance/report/text.h"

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
  if (!result.detail.empty()) message += ": " + result.detail;
  if (const std::string outcome = OutcomeOf(result); !outcome.empty()) {
    std::vector<std::string> lines = Explanation(result);
    lines.insert(lines.end(), result.diagnosis.begin(), result.diagnosis.end());
    const pugi::xml_node node =
        AppendText(test, outcome,
                   fmt::format("{}\n{}\n{}", result.purpose, fmt::join(lines, "\n"),
                               RepeatCommand(report, result)));
    Set(node, "message", message);
  } else if (result.verdict == Verdict::kWarn) {
    AppendText(test, "system-out", message);
  }
  if (!result.log.empty()) AppendText(test, "system-err", result.log);
}

}  // namespace

std::string JunitXml(const RunReport& report) {
  std::map<std::string, int> outcomes;
  for (const CaseResult& result : report.cases) ++outcomes[OutcomeOf(result)];

  // A reader that sees only passes would take an interrupted run for a success.
  const int interruptions = report.scope.ending == Ending::kInterrupted ? 1 : 0;

  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  Set(suite, "name", "gnomon");
  suite.append_attribute("tests") = report.cases.size() + interruptions;
  suite.append_attribute("failures") = outcomes["failure"];
  suite.append_attribute("errors") = outcomes["error"] + interruptions;
  suite.append_attribute("skipped") = outcomes["skipped"];
  Set(suite, "time", fmt::format("{:.3f}", report.seconds));
  const pugi::xml_node properties = suite.append_child("properties");
  AppendProperty(properties, "device", DeviceLine(report));
  AppendProperty(properties, "partial", PartialRemark(report));
  for (const CaseResult& result : report.cases) AppendCase(suite, report, result);
  if (interruptions > 0) {
    pugi::xml_node test = suite.append_child("testcase");
    Set(test, "name", "(the rest of the run)");
    Set(test, "classname", report.driver);
    Set(test.append_child("error"), "message", PartialRemark(report));
  }

  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace gnomon
