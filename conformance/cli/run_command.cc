#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>
#include <utility>

#include "conformance/cli/progress.h"
#include "conformance/cli/run_command.h"
#include "conformance/device/driver_pool.h"
#include "conformance/faults/fault.h"
#include "conformance/report/diagnoser.h"
#include "conformance/report/report_files.h"
#include "conformance/report/terminal.h"
#include "conformance/run/baseline.h"
#include "conformance/run/known_failures.h"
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
  if (!options.inject.empty()) words.insert(words.end(), {"--inject", options.inject});
  // In a folder of its own, or it would replace the report that the command was copied from.
  words.insert(words.end(), {"--out", "gnomon-repeat"});
  return words;
}

// A software device spends most of a run compiling shaders on one thread. A user's own command may
// not bear being run twice at once, and under Wine a driver that is killed takes the others'
// desktop with it.
int Jobs(const RunOptions& options, const DeviceInfo& device, std::size_t cases) {
  const int most =
      static_cast<int>(std::min<std::size_t>(cases, tbb::this_task_arena::max_concurrency()));
  if (options.jobs) return std::min(*options.jobs, most);
  return device.software && device.wine.empty() && options.device.command.empty()
             ? std::min(most, 8)
             : 1;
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
  const Fault fault = options.inject.empty() ? Fault{} : FaultNamed(options.inject);
  OutputFolder folder(options.out, "run", ReportClaims(selection));
  const std::optional<Baseline> baseline = ReadBaseline(options);  // It may lie in that folder.
  OpenedDevice device = Open(options.device);

  RunReport report{.driver = device.launch.name,
                   .device = device.client->info(),
                   .program = options.program,
                   .repeat_options = RepeatOptions(options, device),
                   .injected = fault.rewrite ? fault.name + ": " + fault.description : ""};
  const std::optional<Baseline> known =
      fault.rewrite ? std::nullopt : KnownFailures(StoredBaselinesFolder(), report.device);
  report.known_device = known.has_value();
  Diagnoser diagnoser;
  {
    const std::size_t cases = selection.stored.size() + selection.files.size();
    const int jobs = Jobs(options, report.device, cases);
    DriverPool pool;
    pool.Add(std::move(device.client));
    for (int job = 1; job < jobs; ++job) {
      pool.Add(std::make_unique<DriverClient>(device.launch, device.timeout));
    }
    Progress progress(cases);
    const auto replay = [&](const Frame& frame) { return pool.Run(frame); };
    const auto on_evidence = [&](const CaseResult& result, Evidence evidence) {
      WritePictures(result.name, evidence, folder);
      if (!options.no_diagnosis) diagnoser.Keep(result, std::move(evidence.actual));
    };
    const auto on_result = [&](CaseResult result) {
      if (baseline) HoldToBaseline(*baseline, result);
      if (known) result.known_cause = known->CauseOf(result.name, result.verdict);
      progress.Advance(CaseText(result));
      report.cases.push_back(std::move(result));
    };
    RunCases(selection, goldens, {report.device.profile, replay, fault.rewrite, jobs > 1},
             {on_evidence, on_result});
  }
  if (options.update_baseline) UpdateBaseline(*baseline, options.baseline, report);
  if (!options.no_diagnosis && report.Outcome() == Verdict::kFail)
    diagnoser.Diagnose(selection, report);
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  WriteReport(report, folder);
  folder.Commit();
  std::cout << ClosingText(report)
            << "Report:  " << (fs::canonical(options.out) / kPageFile).string() << '\n';
  return StatusOf(report.Outcome());
}

}  // namespace gnomon
