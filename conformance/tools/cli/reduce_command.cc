#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <iostream>
#include <memory>
#include <utility>

#include "conformance/os/interruption.h"
#include "conformance/run/baseline.h"
#include "conformance/run/data_folder.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"
#include "conformance/tools/cli/subject.h"
#include "conformance/tools/diagnosis/diagnosis.h"
#include "conformance/tools/report/text.h"
#include "conformance/tools/triage/bug_report.h"
#include "reference/base/paths.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct ReduceArguments {
  std::string subject{};
  DeviceChoice device{};
  Fault fault{};
  std::string out = "gnomon-reduced";
  double seconds = 600;
  bool no_diagnosis = false;
  double diagnosis_seconds = RunSettings{}.diagnosis_seconds;
};

// Run from the folder, on any machine. A driver alone knows nothing of an injected fault, and a
// user's own may have no --replay.
std::vector<Words> RepeatCommands(const Fault& fault, const OpenedDevice& device) {
  Words run{"gnomon", "run", kReducedFrameFile};
  run.insert(run.end(), device.options.begin(), device.options.end());
  if (fault.rewrite) run.insert(run.end(), {"--inject", fault.name});
  Words alone = device.launch.command;
  alone.front() = fs::path(alone.front()).filename().string();
  if (fault.rewrite || !alone.front().starts_with("gnomon-driver-")) return {run};
  alone.insert(alone.end(), {"--replay", kReducedFrameFile});
  return {run, alone};
}

std::string KnownCause(const Subject& subject, const Outcome& outcome, const DeviceInfo& device) {
  CaseResult result{.name = subject.name,
                    .verdict = subject.VerdictOf(outcome),
                    .mismatches = outcome.mismatches};
  if (const auto known = KnownFailures(StoredBaselinesFolder(), device)) known->Recognize(result);
  return result.known_cause;
}

std::vector<std::string> DiagnosisOf(const Reduction& reduction, const DeviceUnderTest& device,
                                     double seconds) {
  const std::array failures{
      Failure{{.name = kReducedFrameFile, .build = [&] { return reduction.frame; }},
              reduction.outcome.DriverFailed()}};
  const Diagnosis diagnosis = Diagnose(failures, device, seconds);
  if (diagnosis.bugs.empty())
    return {diagnosis.cut_short.empty() ? diagnosis.remarks.at(kReducedFrameFile)
                                        : diagnosis.cut_short};
  const Bug& bug = diagnosis.bugs.front();
  std::vector<std::string> lines{ClaimText(bug), "Tested: " + EvidenceText(bug)};
  if (!bug.provided.empty()) lines.push_back("Provided: " + bug.provided);
  return lines;
}

Reduction ReduceAloud(const Frame& frame, const Outcome& outcome, const DeviceUnderTest& device,
                      double seconds) {
  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point spoke = start;
  return Reduce(frame, outcome, device, [&](const Reduction& best) {
    const std::chrono::steady_clock::time_point now = std::chrono::steady_clock::now();
    if (now - spoke > std::chrono::seconds(2)) {
      spoke = now;
      std::cerr << "After " << best.replays << " replays: " << SizeText(best.frame) << '\n';
    }
    return std::chrono::duration<double>(now - start).count() < seconds;
  });
}

ExitStatus ReduceSubject(const ReduceArguments& arguments) {
  const Subject subject = LoadSubject(arguments.subject);
  DeferInterruptions();
  OutputFolder folder(arguments.out, "reduce", BugReportClaims());
  folder.RequireKept(arguments.subject);
  OpenedDevice opened = Open(arguments.device);
  DeviceUnderTest device = UnderTest(opened, arguments.fault);
  std::optional<Outcome> outcome = FirstOutcome(subject, device);
  if (!outcome) return ExitStatus::kNothingJudged;
  if (!outcome->ShowsProblem()) {
    std::cerr << "gnomon: " << PrintableLine(subject.name)
              << " passes, so there is nothing to reduce\n";
    return ExitStatus::kFailure;
  }

  BugReport report;
  report.case_name = subject.name;
  report.original_size = SizeText(subject.frame);
  report.driver = opened.launch.name;
  report.device = opened.client->info();
  report.injected = InjectedText(arguments.fault);
  report.environment = DeviceVariables();
  if (!arguments.fault.rewrite) report.known_cause = KnownCause(subject, *outcome, report.device);
  report.commands = RepeatCommands(arguments.fault, opened);
  if (subject.VerdictOf(*outcome) != outcome->verdict) {
    // The reduced frame only warns, so the command that fails is the case's own.
    Words whole = report.commands.front();
    std::ranges::replace(whole, std::string(kReducedFrameFile), subject.name);
    report.commands.insert(report.commands.begin(), whole);
  }
  report.reduction = ReduceAloud(subject.frame, *outcome, device, arguments.seconds);
  const Reduction& reduction = report.reduction;

  // The maintainer's process will not have seen the earlier frames.
  opened.client.reset();
  opened.client = std::make_unique<DriverClient>(opened.launch, opened.timeout);
  device = UnderTest(opened, arguments.fault);
  report.repeats = FailsAlike(reduction.outcome, Try(reduction.frame, device));
  report.explanation = Explain(reduction.frame, reduction.outcome, device);
  report.program = RecordProgram(reduction, opened, device);
  report.trace = RecordTrace(reduction, opened, device);
  if (!arguments.no_diagnosis && report.repeats && outcome->verdict != Verdict::kTimeout)
    report.diagnosis = DiagnosisOf(reduction, device, arguments.diagnosis_seconds);
  WriteBugReport(report, folder);
  folder.Commit();
  std::cout << Markdown(report);
  std::cerr << "\nReduced in " << reduction.replays << " replays. Attach "
            << PrintableLine(Resolved(arguments.out).string()) << '\n';
  return report.repeats ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

}  // namespace

Subcommand ReduceCommand() {
  const auto given = std::make_shared<ReduceArguments>();
  return {.name = "reduce",
          .summary = "Shrink a failing case, and write a bug report",
          .options = Joined(
              {{SubjectOption(given->subject)},
               DeviceOptions(given->device),
               {InjectOption(given->fault),
                TextOption("--out", given->out, "DIR", "For report.md and the files to attach"),
                SecondsOption("--seconds", given->seconds,
                              "Stop shrinking then, and write the best so far"),
                FlagOption("--no-diagnosis", given->no_diagnosis, "Do not look for the cause"),
                SecondsOption("--diagnosis-seconds", given->diagnosis_seconds,
                              "The longest that this may take")}}),
          .examples = {"gnomon reduce world.box.z-fail --driver osmesa --inject F3",
                       "gnomon reduce hangs.json --driver vulkan --timeout 2 --out bug"},
          .notes =
              "Exit status: 0 the folder holds a frame that fails; 1 the case passes, or its\n"
              "failure does not repeat; 2 bad usage or input; 125 the device cannot run the case.",
          .action = [given] { return ReduceSubject(*given); }};
}

}  // namespace gnomon
