#include "conformance/tools/report/terminal.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <utility>

#include "conformance/tools/report/progress.h"
#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/text.h"
#include "reference/base/paths.h"

namespace gnomon {
namespace {

// What a brief text holds at most.
constexpr int kNewFailuresShown = 3;
constexpr int kOtherCasesShown = 1;
constexpr std::size_t kPlanesShown = 2;
constexpr std::size_t kCausesShown = 8;
constexpr std::size_t kCausesInFull = 3;
constexpr std::size_t kCasesNamed = 3;
constexpr std::size_t kChangesNamed = 10;  // Under a baseline the names are what a reader came for.
constexpr std::size_t kSentencesShown = 8;

// The parameters of ECMA-48's "select graphic rendition".
constexpr std::string_view kBold = "1";
constexpr std::string_view kRedTint = "1;31";
constexpr std::string_view kGreenTint = "1;32";
constexpr std::string_view kYellowTint = "1;33";

std::string_view TintOf(const CaseResult& result) {
  return result.FailsRun() ? kRedTint : kYellowTint;
}

bool IsRemarkable(const CaseResult& result) {
  const bool routine = result.verdict == Verdict::kPass || result.verdict == Verdict::kUnsupported;
  return !routine || result.FailsRun() || result.obstacle == Obstacle::kJudge;
}

// What a baseline expects is no news.
bool IsUnexpected(const CaseResult& result) {
  return result.expectation ? result.FailsRun() : IsRemarkable(result);
}

bool IsNewFailure(const CaseResult& result) {
  return result.FailsRun() && result.known_cause.empty();
}

std::string FieldLine(std::string_view label, const std::string& value) {
  return value.empty() ? "" : fmt::format("  {:10}{}\n", label, PrintableLine(value));
}

std::string ClosingLine(std::string_view label, const std::string& value) {
  return value.empty() ? "" : fmt::format("{:8} {}\n", label, PrintableLine(value));
}

std::string BugLines(const Bug& bug, bool in_full) {
  std::string text = FieldLine("Trigger:", bug.trigger);
  if (in_full) text += FieldLine("Provided:", bug.provided);
  text += FieldLine("Effect:", bug.fault.empty() ? bug.effect : ClaimText(bug));
  if (!in_full) return text;
  if (bug.effect.empty()) text += FieldLine("Symptom:", bug.symptom);
  text += FieldLine("Tested:", EvidenceText(bug));
  for (const std::string& way : bug.other_ways | std::views::take(2)) {
    text += FieldLine("Also:", way);
  }
  return text + FieldLine("Smallest:", bug.size);
}

// Those with the most failures first.
std::set<const Bug*> BugsIn(const RunReport& report, const CauseGroup& group) {
  std::set<const Bug*> bugs;
  for (const CaseResult* each : group.cases) {
    if (!IsOverruled(report, *each)) bugs.insert(DiagnosedBug(report, *each));
  }
  bugs.erase(nullptr);
  return bugs;
}

std::vector<std::string> ReasonsOf(CaseResult result, bool all) {
  std::vector<std::string> lines;
  if (IsDeviceFailure(result.verdict) && !result.purpose.empty()) lines.push_back(result.purpose);
  std::vector<std::string> explaining = ExplainingLines(result);
  // The wrong planes come first, and what remains without them is said of the whole case.
  result.mismatches.clear();
  result.detail.clear();
  const std::size_t planes = explaining.size() - ExplainingLines(result).size();
  if (!all && planes > kPlanesShown) {
    explaining.erase(explaining.begin() + kPlanesShown,
                     explaining.begin() + static_cast<std::ptrdiff_t>(planes));
    explaining[kPlanesShown - 1] +=
        fmt::format(" ({} of {} wrong planes shown)", kPlanesShown, planes);
  }
  lines.insert(lines.end(), explaining.begin(), explaining.end());
  if (!result.flaky.empty()) {
    lines.push_back(FlakyRemark(result));
  } else if (result.reduce_command.empty()) {
    lines.insert(lines.end(), result.diagnosis.begin(), result.diagnosis.end());
  }
  return lines;
}

// Without the sentences that only give one case's cause again.
std::string DiagnosisLines(const RunReport& report, bool all) {
  std::set<std::string> said;
  for (const CaseResult& each : report.cases) {
    if (!each.diagnosis.empty()) said.insert(each.name + ": " + CauseOf(report, each));
  }
  std::vector<std::string> sentences = report.diagnosis;
  std::erase_if(sentences, [&](const std::string& each) { return said.contains(each); });
  if (!all && sentences.size() > kSentencesShown + 1) {
    sentences[kSentencesShown] =
        fmt::format("The report has {} more remarks", sentences.size() - kSentencesShown);
    sentences.resize(kSentencesShown + 1);
  }
  std::string text = sentences.empty() ? "" : "Diagnosis:\n";
  for (const std::string& sentence : sentences) text += "  " + PrintableLine(sentence) + "\n";
  return text;
}

std::string DeviceLines(const RunReport& report, bool all) {
  std::string text = ClosingLine("Device:", DeviceLine(report));
  text += ClosingLine("Library:", report.device.library);
  if (!report.environment.empty()) {
    text += ClosingLine("Under:", ShellCommand(UnderEnvironment(report.environment, {})));
  }
  for (const std::string& caveat : Caveats(report)) text += ClosingLine("Note:", caveat);
  const bool held = std::ranges::any_of(
      report.cases, [](const CaseResult& each) { return each.expectation.has_value(); });
  if (!all && held && report.Outcome() != Verdict::kUnsupported) return text;
  for (const CaseResult& result : report.cases) text += ClosingLine("Note:", result.remark);
  return text + ClosingLine("Unsupported:", CommonestObstacles(report));
}

}  // namespace

bool ColorIsWanted() {
  const char* refusal = std::getenv("NO_COLOR");
  return (refusal == nullptr || *refusal == '\0') && TakesEscapes(stdout);
}

std::string RunText::OfCase(const CaseResult& result) {
  if (!IsToShow(result)) return "";
  shown_.insert(result.name);
  const std::string remark = PrintableLine(BaselineRemark(result));
  std::string text = fmt::format(
      "{} {}{}\n", Tinted(TintOf(result), std::string(NameOf(result.verdict))),
      Tinted(kBold, PrintableLine(result.name)), remark.empty() ? "" : " (" + remark + ")");
  for (const std::string& line : ReasonsOf(result, verbosity_ == Verbosity::kVerbose)) {
    text += fmt::format("  {}\n", PrintableLine(line));
  }
  return text;
}

std::string RunText::OfRun(const RunReport& report, const std::string& next) const {
  if (verbosity_ == Verbosity::kQuiet) return SummaryLines(report);
  const bool all = verbosity_ == Verbosity::kVerbose;
  std::string text = shown_.empty() ? "" : "\n";
  for (const std::string& part : {CauseLines(report, next), DiagnosisLines(report, all)}) {
    if (!part.empty()) text += part + "\n";
  }
  return text + DeviceLines(report, all) + SummaryLines(report);
}

std::string RunText::OfAccepted(const RunReport& report) const {
  const std::string causes = verbosity_ == Verbosity::kQuiet ? "" : CauseLines(report, "");
  return causes.empty() ? "" : "\n" + causes;
}

std::string RunText::LastLines(const std::string& folder, const std::string& next) const {
  std::string text;
  if (verbosity_ != Verbosity::kQuiet) {
    text = ClosingLine("Report:", (Resolved(folder) / kPageFile).string());
  }
  if (!next.empty()) text += "Next:    " + Tinted(kBold, PrintableLine(next)) + "\n";
  return text;
}

bool RunText::IsToShow(const CaseResult& result) {
  if (verbosity_ == Verbosity::kVerbose) return IsRemarkable(result);
  if (verbosity_ == Verbosity::kQuiet || !IsUnexpected(result)) return false;
  const bool is_new = IsNewFailure(result);
  int& count = is_new ? new_failures_shown_ : others_shown_;
  if (count == (is_new ? kNewFailuresShown : kOtherCasesShown)) return false;
  if (!causes_shown_.insert(CauseOf({}, result)).second) return false;
  ++count;
  return true;
}

std::string RunText::Tinted(std::string_view tint, const std::string& text) const {
  return color_ ? fmt::format("\x1b[{}m{}\x1b[0m", tint, text) : text;
}

std::string RunText::Heading(const CauseGroup& group, const std::string& title) const {
  std::vector<std::string> counts;
  for (const Verdict verdict : ValuesOf<Verdict>()) {
    const auto count = std::ranges::count(group.cases, verdict, &CaseResult::verdict);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, NameOf(verdict)));
  }
  const bool fails = std::ranges::any_of(group.cases, &CaseResult::FailsRun);
  return fmt::format(
      "{} {}\n",
      Tinted(fails ? kRedTint : kYellowTint, fmt::format("[{}]", fmt::join(counts, ", "))),
      Tinted(kBold, PrintableLine(title)));
}

std::string RunText::GroupLines(const RunReport& report, const CauseGroup& group, bool in_full,
                                const std::string& next) const {
  const bool all = verbosity_ == Verbosity::kVerbose;
  const CaseResult& first = *group.cases.front();
  const std::set<const Bug*> bugs = BugsIn(report, group);
  const bool is_bug = first.known_cause.empty() && !bugs.empty();
  std::string text = Heading(
      group, is_bug ? fmt::format("Bug {}", *bugs.begin() - report.bugs.data() + 1) : group.cause);
  // A known cause has its name already.
  in_full = all || (in_full && is_bug);
  for (const Bug* bug : bugs | std::views::take(all ? bugs.size() : 1)) {
    text += BugLines(*bug, in_full);
    if (in_full && bug->command != next) text += FieldLine("Reduce:", bug->command);
  }
  std::vector<std::string> names;
  names.reserve(group.cases.size());
  for (const CaseResult* each : group.cases) names.push_back(each->name);
  text += FieldLine("Cases:", FirstFew(names, first.expectation ? kChangesNamed : kCasesNamed));
  const bool has_example =
      std::ranges::any_of(names, [&](const std::string& name) { return shown_.contains(name); });
  if (bugs.empty() && first.known_cause.empty() && !has_example) {
    text += FieldLine("First:", first.detail.empty() ? BaselineRemark(first) : first.detail);
  }
  return text;
}

std::string RunText::CauseLines(const RunReport& report, const std::string& next) const {
  const bool all = verbosity_ == Verbosity::kVerbose;
  const auto is_shown = [&](const CaseResult* each) { return shown_.contains(each->name); };
  std::vector<CauseGroup> groups = GroupByCause(report, IsUnexpected);
  const bool all_shown = std::ranges::all_of(
      groups, [&](const CauseGroup& each) { return std::ranges::all_of(each.cases, is_shown); });
  if (all_shown && !all && report.bugs.empty()) return "";
  std::ranges::stable_sort(groups, std::greater{}, [](const CauseGroup& each) {
    return std::pair(IsNewFailure(*each.cases.front()),
                     std::ranges::any_of(each.cases, &CaseResult::FailsRun));
  });
  std::string text;
  const std::size_t shown = all ? groups.size() : std::min(groups.size(), kCausesShown);
  std::size_t cases_left = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (i < shown) text += GroupLines(report, groups[i], i < kCausesInFull, next);
    if (i >= shown) cases_left += groups[i].cases.size();
  }
  if (shown < groups.size()) {
    text +=
        fmt::format("Other causes: {}, with {} of the cases. ", groups.size() - shown, cases_left);
  }
  if (!all_shown) text += "The report has every case, and --verbose prints them.";
  return text.empty() || text.ends_with('\n') ? text : text + "\n";
}

std::string RunText::SummaryLines(const RunReport& report) const {
  const Verdict outcome = report.Outcome();
  std::string_view tint = outcome == Verdict::kPass ? kGreenTint : kRedTint;
  if (outcome == Verdict::kUnsupported) tint = kYellowTint;
  std::string text = fmt::format("Summary: {} ({:.1f} s)\n",
                                 Tinted(tint, PrintableLine(Summary(report))), report.seconds);
  const auto users = std::ranges::count_if(report.cases, IsUsersError);
  if (users > 0) text += "Scenes that differ from their goldens were not sent to the device.\n";
  if (report.Count(Verdict::kError) > users) {
    text += fmt::format("{} are the suite's own, and say nothing of the device.\n",
                        users > 0 ? "The other errors" : "Errors");
  }
  if (outcome == Verdict::kUnsupported) text += PrintableLine(LackOfEvidence(report)) + "\n";
  return text;
}

}  // namespace gnomon
