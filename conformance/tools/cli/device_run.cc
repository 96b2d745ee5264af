#include "conformance/tools/cli/device_run.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>
#include <utility>

#include "conformance/run/device/driver_pool.h"
#include "conformance/run/device/interruption.h"
#include "conformance/run/goldens/hash.h"
#include "conformance/run/known_failures.h"
#include "conformance/run/repeats.h"
#include "conformance/run/runner.h"
#include "conformance/run/schedule.h"
#include "conformance/tools/cli/progress.h"
#include "conformance/tools/report/diagnoser.h"
#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/terminal.h"
#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

using Words = std::vector<std::string>;
using Clock = std::chrono::steady_clock;

// Each process of a shuffled run is a stage of the runner's pipeline.
constexpr int kMaxLanes = 64;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// A failure in a shuffled run may be due to any case before it, so its command is the whole run.
std::string CommandOf(const CaseResult& result, const CaseSupply& supply, const RunReport& report) {
  return CommandOnDevice(
      report, report.scope.shuffle ? supply.command : supply.command_of_case(result.index));
}

// A software device spends most of a run compiling shaders on one thread. A user's own command may
// not bear being run twice at once, and under Wine a driver that is killed takes the others'
// desktop with it. What a shuffled run's processes see must not depend on the machine.
int Jobs(const RunSettings& settings, const DeviceInfo& device, std::optional<std::size_t> cases) {
  const std::size_t limit = settings.shuffle ? kMaxLanes : tbb::this_task_arena::max_concurrency();
  const int most = static_cast<int>(std::clamp<std::size_t>(cases.value_or(limit), 1, limit));
  if (settings.jobs) return std::min(*settings.jobs, most);
  const bool several = device.software && device.wine.empty() && settings.device.command.empty() &&
                       !settings.shuffle;
  return several ? std::min(most, 8) : 1;
}

// Starts the run's driver processes, which end with the result.
DeviceUnderTest StartDrivers(OpenedDevice opened, int jobs, bool in_lanes) {
  DeviceUnderTest device{.profile = opened.client->info().profile, .concurrent = jobs > 1};
  const auto pool = std::make_shared<DriverPool>();
  device.replay = [pool](const Frame& frame) { return pool->Run(frame); };
  for (int job = 0; job < jobs; ++job) {
    std::unique_ptr<DriverClient> client = std::exchange(opened.client, nullptr);
    if (!client) client = std::make_unique<DriverClient>(opened.launch, opened.timeout);
    if (in_lanes) {
      device.lanes.emplace_back([lane = std::shared_ptr(std::move(client))](const Frame& frame) {
        return lane->Run(frame);
      });
    } else {
      pool->Add(std::move(client));
    }
  }
  return device;
}

// A supply's time counts from now.
CaseFeed FeedOf(const CaseSupply& supply, Schedule& schedule) {
  return [&supply, &schedule, start = Clock::now()]() -> std::optional<PlannedCase> {
    const std::optional<std::size_t> index = schedule.Next();
    const std::optional<double> seconds = supply.seconds;
    if (!index || (seconds && SecondsSince(start) >= *seconds)) return std::nullopt;
    return PlannedCase{supply.make(*index), *index < supply.stored, *index};
  };
}

void WriteAttachments(const CaseSupply& supply, const CaseResult& result, OutputFolder& folder) {
  const bool is_wrong = IsDeviceFailure(result.verdict) || result.verdict == Verdict::kWarn;
  if (!supply.attachments || !is_wrong) return;
  for (const auto& [name, bytes] : supply.attachments(supply.make(result.index))) {
    folder.Write(PictureFolder(result.name) + name, bytes);
  }
}

// Decides when a run has seen enough.
class EarlyEnd {
 public:
  explicit EarlyEnd(bool fail_fast) : fail_fast_(fail_fast) {}

  void Take(const CaseResult& result) {
    if (!result.WasJudged() && !result.FailsRun()) return;
    if (result.verdict != Verdict::kTimeout) {
      hangs_in_a_row_ = 0;
    } else if (result.FailsRun()) {
      ++hangs_in_a_row_;
      ++hangs_;
    }
    if (hangs_in_a_row_ >= kMostHangsInARow || hangs_ >= kMostHangsInARun)
      ending_ = Ending::kHanging;
    if (fail_fast_ && result.FailsRun()) ending_ = Ending::kFailFast;
  }

  bool IsDue() const { return ending_ != Ending::kComplete; }

  Ending EndingOf(const RunReport& report) const {
    if (report.cases.size() == report.scope.planned) return Ending::kComplete;
    return WasInterrupted() ? Ending::kInterrupted : ending_;
  }

 private:
  bool fail_fast_;
  int hangs_in_a_row_ = 0;
  int hangs_ = 0;
  Ending ending_ = Ending::kComplete;
};

void Diagnose(Diagnoser& diagnoser, const CaseSupply& supply, RunReport& report) {
  try {
    diagnoser.Diagnose([&](const CaseResult& result) { return supply.make(result.index); }, report);
  } catch (const Interrupted&) {
    report.diagnosis = {"The search for a cause was interrupted"};
  }
}

}  // namespace

ExitStatus RunOnDevice(const RunSettings& settings, const CaseSupply& supply) {
  const Clock::time_point start = Clock::now();
  Schedule schedule(supply.count, settings.shard, settings.shuffle);
  const GoldenFolder goldens(settings.goldens);
  const Fault& fault = settings.fault;
  DeferInterruptions();
  OutputFolder folder(settings.out, "run", supply.claims);
  for (const std::string& input : supply.inputs) folder.RequireKept(input);
  const std::optional<Baseline> baseline = ReadBaseline(settings.baseline, folder);
  OpenedDevice opened = Open(settings.device);

  RunReport report{
      .driver = opened.launch.name,
      .device = opened.client->info(),
      .program = settings.program,
      .repeat_options = RepeatOptions(settings, opened),
      .injected = InjectedText(fault),
      .scope = {.selection = HashBytes(GNOMON_VERSION + supply.identity + (baseline ? "held" : "")),
                .shard = settings.shard,
                .planned = supply.seconds ? std::nullopt : schedule.size(),
                .repeat = settings.repeat,
                .shuffle = settings.shuffle}};
  report.environment = DeviceVariables();
  if (baseline) report.losses = baseline->notes().Losses(report.device.profile);
  const std::optional<Baseline> known = fault.rewrite || supply.stored == 0
                                            ? std::nullopt
                                            : KnownFailures(StoredBaselinesFolder(), report.device);
  report.known_device = known.has_value();
  Diagnoser diagnoser;
  EarlyEnd early_end(settings.fail_fast);
  {
    DeviceUnderTest device =
        StartDrivers(std::move(opened), Jobs(settings, report.device, schedule.size()),
                     settings.shuffle.has_value());
    device.fault = fault.rewrite;
    device.repeat = settings.repeat;
    Progress progress(report.scope.planned, "cases");
    RunObserver observer{.has_enough = [&] { return early_end.IsDue(); },
                         .evidence_in_order = settings.fail_fast};
    observer.on_evidence = [&](const CaseResult& result, Evidence evidence) {
      WritePictures(result.name, evidence, folder);
      if (!settings.no_diagnosis) diagnoser.Keep(result, std::move(evidence.actual));
    };
    observer.on_result = [&](CaseResult result) {
      if (baseline) baseline->Hold(result);
      if (known) known->Recognize(result);
      if (!result.flaky.empty()) result.diagnosis = {FlakyRemark(result)};
      result.command = CommandOf(result, supply, report);
      WriteAttachments(supply, result, folder);
      early_end.Take(result);
      progress.Print(std::cout, CaseText(result));
      progress.Advance();
      report.cases.push_back(std::move(result));
    };
    RunCases(FeedOf(supply, schedule), goldens, device, observer);
  }
  if (report.cases.empty()) ThrowIfInterrupted();
  report.scope.ending = early_end.EndingOf(report);
  if (report.scope.ending == Ending::kComplete) {
    UpdateBaseline(settings.baseline, report);
  } else if (report.scope.ending == Ending::kHanging && settings.baseline.update) {
    std::cout << "Not updated, as the run is partial. To record a hang, run its case alone.\n";
  }

  const auto save = [&] {
    report.seconds = SecondsSince(start);
    WriteReport(report, folder);
    folder.Commit();
  };
  save();  // The diagnosis can take longer than a job that is being ended is given.
  if (!settings.no_diagnosis && report.Outcome() == Verdict::kFail) {
    Diagnose(diagnoser, supply, report);
    save();
  }
  std::cout << ClosingText(report) << PageLine(settings.out);
  return StatusOf(report.Outcome());
}

}  // namespace gnomon
