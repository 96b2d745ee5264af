#include "conformance/report/run_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/device/identity.h"
#include "conformance/report/text.h"

namespace gnomon {

int RunReport::Count(Verdict verdict) const {
  return static_cast<int>(std::ranges::count(cases, verdict, &CaseResult::verdict));
}

Verdict RunReport::Outcome() const {
  if (Count(Verdict::kError) > 0 || scope.ending == Ending::kInterrupted) return Verdict::kError;
  if (std::ranges::any_of(cases, &CaseResult::FailsRun)) return Verdict::kFail;
  return Count(Verdict::kUnsupported) == std::ssize(cases) ? Verdict::kUnsupported : Verdict::kPass;
}

std::string Summary(const RunReport& report) {
  std::vector<std::string> counts;
  for (const Verdict verdict : ValuesOf<Verdict>()) {
    const int count = report.Count(verdict);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, NameOf(verdict)));
  }
  std::string summary =
      fmt::format("{} case{}{}{}", report.cases.size(), report.cases.size() == 1 ? "" : "s",
                  counts.empty() ? "" : ": ", fmt::join(counts, ", "));
  const auto flaky = std::ranges::count_if(
      report.cases, [](const CaseResult& each) { return !each.flaky.empty(); });
  if (flaky > 0) summary += fmt::format("; {} flaky", flaky);
  const auto compared = [](const CaseResult& each) { return each.expectation.has_value(); };
  const auto changed = [&](const CaseResult& each) { return compared(each) && each.FailsRun(); };
  if (std::ranges::any_of(report.cases, compared)) {
    summary +=
        fmt::format("; {} changed from the baseline", std::ranges::count_if(report.cases, changed));
  }
  const auto failed = [](const CaseResult& each) { return IsDeviceFailure(each.verdict); };
  const auto known = [&](const CaseResult& each) {
    return failed(each) && !each.known_cause.empty();
  };
  if (report.known_device && std::ranges::any_of(report.cases, failed)) {
    summary += fmt::format("; {} of {} failures are known on this device",
                           std::ranges::count_if(report.cases, known),
                           std::ranges::count_if(report.cases, failed));
  }
  const Scope& scope = report.scope;
  if (scope.shard.count > 1)
    summary += fmt::format("; shard {}/{}", scope.shard.number, scope.shard.count);
  if (scope.shuffle) summary += fmt::format("; shuffled with seed {}", *scope.shuffle);
  if (scope.ending != Ending::kComplete) summary += "; " + PartialRemark(report);
  return summary;
}

std::string PartialRemark(const RunReport& report) {
  const Scope& scope = report.scope;
  if (scope.ending == Ending::kComplete) return "";
  return fmt::format("partial: {} after {}{} cases",
                     scope.ending == Ending::kFailFast ? "stopped by --fail-fast" : "interrupted",
                     report.cases.size(),
                     scope.planned ? fmt::format(" of {}", *scope.planned) : "");
}

std::string FlakyRemark(const CaseResult& result) {
  return result.flaky.empty() ? "" : "Flaky: its repeats gave " + result.flaky;
}

std::string DeviceLine(const RunReport& report) {
  const std::string circumstances = Circumstances(report.device);
  return fmt::format(
      "{}: {}, {}{}{}{}", report.driver, report.device.renderer, report.device.driver_version,
      circumstances.empty() ? "" : "; " + circumstances,
      report.injected.empty() ? "" : ", behind the injected fault ", report.injected);
}

std::string BaselineRemark(const CaseResult& result) {
  if (result.IsKnownFailure()) return "as in the baseline";
  if (!result.expectation || result.expectation->met) return "";
  return "the baseline expects " + result.expectation->status;
}

std::string RepeatCommand(const RunReport& report, const CaseResult& result) {
  if (!result.command.empty()) return result.command;
  std::vector<std::string> words{report.program, "run", result.name};
  words.insert(words.end(), report.repeat_options.begin(), report.repeat_options.end());
  return ShellCommand(words);
}

std::vector<std::string> Explanation(const CaseResult& result) {
  std::vector<std::string> lines;
  lines.reserve(result.mismatches.size());
  for (const Mismatch& mismatch : result.mismatches) lines.push_back(Describe(mismatch));
  if (lines.empty() && !result.detail.empty()) lines.push_back(result.detail);
  if (!result.known_cause.empty()) lines.push_back("Known on this device: " + result.known_cause);
  return lines;
}

}  // namespace gnomon
