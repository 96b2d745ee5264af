#include "conformance/tools/report/causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

// Empty if no case that is chosen fails the run on the device.
std::string CommandForFailures(const RunReport& report, bool known) {
  const auto groups = GroupByCause(report, [known](const CaseResult& each) {
    return each.FailsRun() && IsDeviceFailure(each.verdict) && each.known_cause.empty() != known;
  });
  for (const CauseGroup& group : groups) {
    for (const CaseResult* each : group.cases) {
      const Bug* bug = DiagnosedBug(report, *each);
      if (bug != nullptr && !IsOverruled(report, *each)) return bug->command;
    }
  }
  if (groups.empty()) return "";
  // Reducing needs a failure that comes every time, and soon.
  const CaseResult& first = *groups.front().cases.front();
  const bool reduces =
      !first.reduce_command.empty() && first.flaky.empty() && first.verdict != Verdict::kTimeout;
  return reduces ? first.reduce_command : RepeatCommand(report, first);
}

}  // namespace

// A saved run keeps only the detail. Only a user's file has a slash in its name.
bool IsUsersError(const CaseResult& result) {
  return result.verdict == Verdict::kError && result.name.find('/') != std::string::npos &&
         !result.detail.starts_with("changed image") && !result.detail.starts_with("the judge ");
}

const Bug* DiagnosedBug(const RunReport& report, const CaseResult& result) {
  if (result.diagnosis.empty()) return nullptr;
  const auto bug = std::ranges::find(report.bugs, result.diagnosis.front(), ClaimText);
  return bug == report.bugs.end() ? nullptr : &*bug;
}

bool IsOverruled(const RunReport& report, const CaseResult& result) {
  const Bug* bug = result.known_cause.empty() ? nullptr : DiagnosedBug(report, result);
  if (bug == nullptr) return false;
  const auto source = std::ranges::find(report.cases, bug->cases.front(), &CaseResult::name);
  return source != report.cases.end() && source->known_cause != result.known_cause;
}

std::string CauseOf(const RunReport& report, const CaseResult& result) {
  if (!result.known_cause.empty()) return "Known on this device: " + result.known_cause;
  if (!result.flaky.empty()) return "Flaky: repeats gave different verdicts";
  if (DiagnosedBug(report, result) != nullptr) return result.diagnosis.front();
  if (!DifferenceRemark(result).empty()) return "Listed as failures, but they fail differently";
  if (result.obstacle == Obstacle::kJudge) return "These cannot be judged";
  if (result.verdict == Verdict::kCrash) return "The driver crashed";
  if (result.verdict == Verdict::kTimeout) return "The driver did not answer in time";
  if (IsUsersError(result)) return "Your scenes no longer match their goldens";
  if (result.verdict == Verdict::kError) return "Errors of the suite, not of the device";
  if (result.verdict == Verdict::kWarn) return "Wrong only on slivers or hairline cracks";
  if (result.verdict != Verdict::kFail) return "The baseline expects another verdict";
  // An engine's masks have a diagnosis, and so has a run of 0.1.0, but neither has bugs.
  if (!result.diagnosis.empty() && result.reduce_command.empty()) return result.diagnosis.front();
  if (result.mismatches.empty()) return "Failures without a wrong pixel";
  return fmt::format("Wrong {}, not diagnosed", NameOf(result.mismatches.front().plane));
}

std::vector<CauseGroup> GroupByCause(const RunReport& report,
                                     const std::function<bool(const CaseResult&)>& chosen) {
  std::vector<CauseGroup> groups;
  std::map<std::string, std::size_t> group_of;
  for (const CaseResult& result : report.cases) {
    if (!chosen(result)) continue;
    const auto [place, added] = group_of.try_emplace(CauseOf(report, result), groups.size());
    if (added) groups.push_back({place->first});
    groups[place->second].cases.push_back(&result);
  }
  std::ranges::stable_sort(groups, std::greater{},
                           [](const CauseGroup& group) { return group.cases.size(); });
  return groups;
}

std::string NextCommand(const RunReport& report, const Remedies& remedies) {
  const Verdict outcome = report.Outcome();
  if (outcome == Verdict::kPass || report.scope.ending == Ending::kInterrupted) return "";
  if (outcome == Verdict::kUnsupported) {
    const bool device_lacks = std::ranges::any_of(report.cases, [](const CaseResult& each) {
      return each.obstacle && each.obstacle != Obstacle::kJudge;
    });
    return device_lacks ? ShellCommand({report.program, "devices"}) : "";
  }
  if (outcome == Verdict::kError && !remedies.check_goldens.empty()) return remedies.check_goldens;
  for (const bool known : {false, true}) {
    if (std::string command = CommandForFailures(report, known); !command.empty()) return command;
  }
  if (outcome == Verdict::kFail && !remedies.update_baseline.empty()) {
    return remedies.update_baseline;
  }
  const auto first = std::ranges::find_if(report.cases, &CaseResult::FailsRun);
  return first == report.cases.end() ? "" : RepeatCommand(report, *first);
}

}  // namespace gnomon
