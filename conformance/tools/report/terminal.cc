#include "conformance/tools/report/terminal.h"

#include <fmt/format.h>

#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/text.h"

namespace gnomon {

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
  std::string text = report.diagnosis.empty() ? "" : "Diagnosis:\n";
  for (const std::string& sentence : report.diagnosis)
    text += "  " + PrintableLine(sentence) + "\n";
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

}  // namespace gnomon
