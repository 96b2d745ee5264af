#include "conformance/tools/report/terminal.h"

#include <fmt/ranges.h>

#include <iostream>
#include <ranges>
#include <span>
#include <utility>

#include "conformance/os/system.h"
#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

constexpr std::chrono::seconds kBetweenLines{5};
constexpr std::size_t kBarWidth = 30;

std::string BugLines(const Bug& bug, std::ptrdiff_t number) {
  constexpr std::size_t kMostNamed = 3;
  const std::size_t named = std::min(bug.cases.size(), kMostNamed);
  const std::size_t others = bug.cases.size() - named;
  std::string text = fmt::format("Bug {}:\n", number);
  const auto add = [&](std::string_view label, const std::string& line) {
    if (!line.empty()) text += fmt::format("  {:10}{}\n", label, PrintableLine(line));
  };
  add("Trigger:", bug.trigger);
  add("Provided:", bug.provided);
  add("Effect:", bug.fault.empty() ? bug.effect : ClaimText(bug));
  if (bug.effect.empty()) add("Symptom:", bug.symptom);
  add("Tested:", EvidenceText(bug));
  for (const std::string& way : bug.other_ways | std::views::take(2)) add("Also:", way);
  add("Fails:", fmt::format("{}{}", fmt::join(std::span(bug.cases).first(named), ", "),
                            others > 0 ? fmt::format(" and {} more", others) : ""));
  add("Smallest:", bug.size);
  add("Next:", bug.command);
  return text;
}

}  // namespace

std::string CaseText(const CaseResult& result) {
  const bool routine = result.verdict == Verdict::kPass || result.verdict == Verdict::kUnsupported;
  if (routine && !result.FailsRun() && result.obstacle != Obstacle::kJudge) return "";
  const std::string remark = PrintableLine(BaselineRemark(result));
  std::string text = fmt::format("{} {}{}\n", NameOf(result.verdict), PrintableLine(result.name),
                                 remark.empty() ? "" : " (" + remark + ")");
  if (IsDeviceFailure(result.verdict) && !result.purpose.empty()) {
    text += fmt::format("  {}\n", PrintableLine(result.purpose));
  }
  for (const std::string& line : ExplainingLines(result)) {
    text += fmt::format("  {}\n", PrintableLine(line));
  }
  if (!result.flaky.empty()) text += fmt::format("  {}\n", PrintableLine(FlakyRemark(result)));
  return text;
}

std::string ClosingText(const RunReport& report) {
  std::string text;
  for (const Bug& bug : report.bugs) text += BugLines(bug, &bug - report.bugs.data() + 1);
  if (!report.diagnosis.empty()) text += "Diagnosis:\n";
  for (const std::string& sentence : report.diagnosis)
    text += "  " + PrintableLine(sentence) + "\n";
  const auto to_reduce = std::ranges::find_if(report.cases, [](const CaseResult& each) {
    return each.FailsRun() && !each.reduce_command.empty();
  });
  if (report.bugs.empty() && to_reduce != report.cases.end())
    text += "Next:    " + PrintableLine(to_reduce->reduce_command) + "\n";
  text += fmt::format("Device:  {}\nLibrary: {}\n", PrintableLine(DeviceLine(report)),
                      PrintableLine(report.device.library));
  if (!report.environment.empty()) {
    text +=
        "Under:   " + PrintableLine(ShellCommand(UnderEnvironment(report.environment, {}))) + "\n";
  }
  for (const CaseResult& result : report.cases) {
    if (!result.remark.empty()) text += "Note:    " + PrintableLine(result.remark) + "\n";
  }
  for (const std::string& caveat : Caveats(report)) text += "Note:    " + caveat + "\n";
  if (const std::string reasons = CommonestObstacles(report); !reasons.empty()) {
    text += "Unsupported: " + PrintableLine(reasons) + "\n";
  }
  text += fmt::format("Summary: {} ({:.1f} s)\n", PrintableLine(Summary(report)), report.seconds);
  if (report.Count(Verdict::kError) > 0) {
    text += "Errors are the suite's own, and say nothing of the device.\n";
  } else if (report.Outcome() == Verdict::kUnsupported) {
    text += PrintableLine(LackOfEvidence(report)) + "\n";
  }
  return text;
}

std::string PageLine(const std::string& folder) {
  return fmt::format("Report:  {}\n", (std::filesystem::canonical(folder) / kPageFile).string());
}

Progress::Progress(std::optional<std::size_t> total, std::string unit)
    : total_(total), unit_(std::move(unit)), on_terminal_(StandardErrorIsTerminal()) {}

void Progress::Advance() {
  ++done_;
  const auto now = std::chrono::steady_clock::now();
  if (!on_terminal_ && now - last_line_ < kBetweenLines) return;
  last_line_ = now;
  Print(std::cerr, Line() + (on_terminal_ ? "" : "\n"));
  showing_ = on_terminal_;
}

void Progress::Print(std::ostream& stream, std::string_view text) {
  if (text.empty()) return;
  Erase();
  stream << text << std::flush;
}

void Progress::Finish() { Print(std::cerr, Line() + '\n'); }

std::string Progress::Line() const {
  if (!total_) return fmt::format("{} {}", done_, unit_);
  return fmt::format("[{:<{}}] {} of {} {}", std::string(kBarWidth * done_ / *total_, '#'),
                     kBarWidth, done_, *total_, unit_);
}

void Progress::Erase() {
  if (std::exchange(showing_, false)) std::cerr << "\r\x1b[K";
}

}  // namespace gnomon
