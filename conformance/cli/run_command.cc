#include <chrono>
#include <iostream>
#include <optional>
#include <utility>

#include "conformance/cli/commands.h"
#include "conformance/cli/progress.h"
#include "conformance/report/report_files.h"
#include "conformance/report/terminal.h"
#include "conformance/run/baseline.h"
#include "conformance/run/runner.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

std::optional<Baseline> ReadBaseline(const RunOptions& options) {
  if (options.baseline.empty()) return std::nullopt;
  if (options.update_baseline) {
    RequireWritableFolder(fs::weakly_canonical(fs::absolute(options.baseline)).parent_path());
    if (!IsPresent(options.baseline)) return Baseline(options.baseline, "");
  }
  return Baseline(options.baseline, ReadFile(options.baseline));
}

void HoldToBaseline(const Baseline& baseline, CaseResult& result) {
  if (result.verdict == Verdict::kError) return;
  result.expectation = baseline.Compare(result.name, result.verdict);
}

// The reports then hold the run to the new baseline, as the next run's will.
void UpdateBaseline(const Baseline& old, const fs::path& path, RunReport& report) {
  const std::string text = old.Updated(report.cases);
  WriteFile(fs::weakly_canonical(path), text);  // A link stays a link.
  const Baseline updated(path, text);
  for (CaseResult& result : report.cases) HoldToBaseline(updated, result);
  std::cout << "Updated: " << path.string() << '\n';
}

std::vector<std::string> RepeatOptions(const RunOptions& options, const OpenedDevice& device) {
  std::vector<std::string> words = device.options;
  if (options.goldens != StoredGoldensFolder()) {
    words.insert(words.end(), {"--goldens", options.goldens});
  }
  // In a folder of its own, or it would replace the report that the command was copied from.
  words.insert(words.end(), {"--out", "gnomon-repeat"});
  return words;
}

ExitStatus StatusOf(Verdict outcome) {
  if (outcome == Verdict::kError) return ExitStatus::kBadInput;
  if (outcome == Verdict::kUnsupported) return ExitStatus::kNothingJudged;
  return outcome == Verdict::kPass ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

}  // namespace

ExitStatus RunCommand(const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  const Selection selection = Select(StoredCases(), options.cases);
  const GoldenFolder goldens(options.goldens);
  OutputFolder folder(options.out, "run", ReportClaims(selection));
  const std::optional<Baseline> baseline = ReadBaseline(options);  // It may lie in that folder.
  const OpenedDevice device = Open(options.device);

  RunReport report{.driver = device.name,
                   .device = device.client->info(),
                   .program = options.program,
                   .repeat_options = RepeatOptions(options, device)};
  {
    Progress progress(selection.stored.size() + selection.files.size());
    const auto replay = [&](const Frame& frame) { return device.client->Run(frame); };
    const auto on_evidence = [&](const CaseResult& result, const Evidence& evidence) {
      WritePictures(result.name, evidence, folder);
    };
    const auto on_result = [&](CaseResult result) {
      if (baseline) HoldToBaseline(*baseline, result);
      progress.Advance(CaseText(result));
      report.cases.push_back(std::move(result));
    };
    RunCases(selection, goldens, {report.device.profile, replay}, {on_evidence, on_result});
  }
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  if (options.update_baseline) UpdateBaseline(*baseline, options.baseline, report);
  WriteReport(report, folder);
  folder.Commit();
  std::cout << ClosingText(report)
            << "Report:  " << (fs::canonical(options.out) / kPageFile).string() << '\n';
  return StatusOf(report.Outcome());
}

}  // namespace gnomon
