#include <fmt/core.h>

#include <chrono>
#include <filesystem>
#include <iostream>
#include <utility>

#include "conformance/cli/triage_subject.h"
#include "conformance/diagnosis/diagnosis.h"
#include "conformance/report/text.h"
#include "conformance/triage/bug_report.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// Run from the folder, on any machine. A driver alone knows nothing of an injected fault, and a
// user's own may have no --replay.
std::vector<Words> RepeatCommands(const SubjectOptions& options, const OpenedDevice& device) {
  Words run{"gnomon", "run", kReducedFrameFile};
  run.insert(run.end(), device.options.begin(), device.options.end());
  if (!options.inject.empty()) run.insert(run.end(), {"--inject", options.inject});
  Words alone = device.launch.command;
  alone.front() = fs::path(alone.front()).filename();
  if (!options.inject.empty() || !alone.front().starts_with("gnomon-driver-")) return {run};
  for (const auto& [name, value] : device.launch.environment) {
    alone.insert(alone.begin(), fmt::format("{}={}", name, value));
  }
  if (!device.launch.environment.empty()) alone.insert(alone.begin(), "env");
  alone.insert(alone.end(), {"--replay", kReducedFrameFile});
  return {run, alone};
}

// The original is evidence too: few faults fit both it and the reduced frame.
std::vector<std::string> DiagnosisOf(const Subject& subject, Captures original,
                                     const Reduction& reduction, const DeviceProfile& profile) {
  const Case whole{.name = subject.name, .build = [&] { return subject.frame; }};
  const Case reduced{.name = kReducedFrameFile, .build = [&] { return reduction.frame; }};
  const std::vector<Observed> run{{&reduced, true, reduction.outcome.actual},
                                  {&whole, true, std::move(original)}};
  return Diagnose(run, profile).of_case.front();
}

Reduction ReduceAloud(const Frame& frame, const Outcome& outcome, const DeviceUnderTest& device,
                      double seconds) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  Clock::time_point spoke = start;
  return Reduce(frame, outcome, device, [&](const Reduction& best) {
    const Clock::time_point now = Clock::now();
    if (now - spoke > std::chrono::seconds(2)) {
      spoke = now;
      std::cerr << "After " << best.replays << " replays: " << SizeText(best.frame) << '\n';
    }
    return std::chrono::duration<double>(now - start).count() < seconds;
  });
}

}  // namespace

ExitStatus ReduceCommand(const ReduceOptions& options) {
  const Subject subject = LoadSubject(options.subject);
  OutputFolder folder(options.out, "reduce", BugReportClaims());
  OpenedDevice opened = Open(options.subject.device);
  DeviceUnderTest device = subject.On(opened);
  std::optional<Outcome> outcome = FirstOutcome(subject, device);
  if (!outcome) return ExitStatus::kNothingJudged;
  if (!outcome->ShowsProblem()) {
    std::cerr << "gnomon: " << PrintableLine(subject.name)
              << " passes, so there is nothing to reduce\n";
    return ExitStatus::kFailure;
  }

  BugReport report{.case_name = subject.name,
                   .original_size = SizeText(subject.frame),
                   .driver = opened.launch.name,
                   .device = opened.client->info(),
                   .injected = subject.Injected(),
                   .reduction = ReduceAloud(subject.frame, *outcome, device, options.seconds),
                   .commands = RepeatCommands(options.subject, opened)};
  const Reduction& reduction = report.reduction;

  // The maintainer's process will not have seen the earlier frames.
  opened.client.reset();
  opened.client = std::make_unique<DriverClient>(opened.launch, opened.timeout);
  device = subject.On(opened);
  report.repeats = FailsAlike(reduction.outcome, Try(reduction.frame, device));
  report.explanation = Explain(reduction.frame, reduction.outcome, device);
  if (!options.no_diagnosis && outcome->verdict == Verdict::kFail && !outcome->DriverFailed()) {
    report.diagnosis = DiagnosisOf(subject, std::move(outcome->actual), reduction, device.profile);
  }
  WriteBugReport(report, folder);
  folder.Commit();
  std::cout << Markdown(report);
  std::cerr << "\nReduced in " << reduction.replays << " replays. Attach "
            << PrintableLine(fs::canonical(options.out).string()) << '\n';
  return report.repeats ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

}  // namespace gnomon
