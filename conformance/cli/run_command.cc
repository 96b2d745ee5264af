#include "conformance/cli/run_command.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>
#include <utility>

#include "conformance/cli/progress.h"
#include "conformance/device/driver_pool.h"
#include "conformance/device/interruption.h"
#include "conformance/faults/fault.h"
#include "conformance/goldens/hash.h"
#include "conformance/report/diagnoser.h"
#include "conformance/report/pictures.h"
#include "conformance/report/report_files.h"
#include "conformance/report/terminal.h"
#include "conformance/report/text.h"
#include "conformance/run/baseline.h"
#include "conformance/run/known_failures.h"
#include "conformance/run/runner.h"
#include "conformance/run/schedule.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
using Clock = std::chrono::steady_clock;

// Each process of a shuffled run is a stage of the runner's pipeline.
constexpr int kMaxLanes = 64;

// A selection or a supply, in the form that they share.
struct Work {
  CaseSupply supply{};
  std::size_t stored = 0;  // So many of the first cases have goldens.
  std::string identity{};  // Differs between runs whose shards do not belong together.
  Words claims{};
  Words inputs{};
};

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

std::optional<Baseline> ReadBaseline(const RunOptions& options) {
  if (options.baseline.empty()) return std::nullopt;
  if (options.update_baseline) {
    RequireWritableFolder(fs::weakly_canonical(fs::absolute(options.baseline)).parent_path());
    if (!IsPresent(options.baseline)) return Baseline(options.baseline, "");
  }
  return Baseline(options.baseline, ReadTextFile(options.baseline, kBaselineLimit));
}

// The reports then hold the run to the new baseline, as the next run's will.
void UpdateBaseline(const Baseline& old, const fs::path& path, RunReport& report) {
  const std::string text = old.Updated(report.cases);
  WriteFile(fs::weakly_canonical(path), text);  // A link stays a link.
  const Baseline updated(path, text);
  for (CaseResult& result : report.cases) updated.Hold(result);
  std::cout << "Updated: " << path.string() << '\n';
}

// A failure in a shuffled run may be due to any case before it, so its command is the whole run.
std::string CommandOf(const CaseResult& result, const CaseSupply& supply, const RunReport& report) {
  Words words = report.scope.shuffle ? supply.command : supply.command_of_case(result.index);
  words.insert(words.begin(), report.program);
  words.insert(words.end(), report.repeat_options.begin(), report.repeat_options.end());
  return ShellCommand(words);
}

// A software device spends most of a run compiling shaders on one thread. A user's own command may
// not bear being run twice at once, and under Wine a driver that is killed takes the others'
// desktop with it. What a shuffled run's processes see must not depend on the machine.
int Jobs(const RunOptions& options, const DeviceInfo& device, std::optional<std::size_t> cases) {
  const std::size_t limit = options.shuffle ? kMaxLanes : tbb::this_task_arena::max_concurrency();
  const int most = static_cast<int>(std::clamp<std::size_t>(cases.value_or(limit), 1, limit));
  if (options.jobs) return std::min(*options.jobs, most);
  const bool several =
      device.software && device.wine.empty() && options.device.command.empty() && !options.shuffle;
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
CaseFeed FeedOf(const Work& work, Schedule& schedule) {
  return [&work, &schedule, start = Clock::now()]() -> std::optional<PlannedCase> {
    const std::optional<std::size_t> index = schedule.Next();
    const std::optional<double> seconds = work.supply.seconds;
    if (!index || (seconds && SecondsSince(start) >= *seconds)) return std::nullopt;
    return PlannedCase{work.supply.make(*index), *index < work.stored, *index};
  };
}

void WriteAttachments(const CaseSupply& supply, const CaseResult& result, OutputFolder& folder) {
  const bool is_wrong = IsDeviceFailure(result.verdict) || result.verdict == Verdict::kWarn;
  if (!supply.attachments || !is_wrong) return;
  for (const auto& [name, bytes] : supply.attachments(supply.make(result.index))) {
    folder.Write(PictureFolder(result.name) + name, bytes);
  }
}

Ending EndingOf(const RunReport& report, bool failed_fast) {
  if (report.cases.size() == report.scope.planned) return Ending::kComplete;
  if (WasInterrupted()) return Ending::kInterrupted;
  return failed_fast ? Ending::kFailFast : Ending::kComplete;
}

void Diagnose(Diagnoser& diagnoser, const CaseSupply& supply, RunReport& report) {
  try {
    diagnoser.Diagnose([&](const CaseResult& result) { return supply.make(result.index); }, report);
  } catch (const Interrupted&) {
    report.diagnosis = {"The search for a cause was interrupted"};
  }
}

ExitStatus Run(const RunOptions& options, const Work& work) {
  const Clock::time_point start = Clock::now();
  const CaseSupply& supply = work.supply;
  const Shard shard = options.shard.empty() ? Shard{} : ParseShard(options.shard);
  Schedule schedule(supply.count, shard, options.shuffle);
  const GoldenFolder goldens(options.goldens);
  const Fault fault = options.inject.empty() ? Fault{} : FaultNamed(options.inject);
  DeferInterruptions();
  OutputFolder folder(options.out, "run", work.claims);
  for (const std::string& input : work.inputs) folder.RequireKept(input);
  const std::optional<Baseline> baseline = ReadBaseline(options);  // It may lie in that folder.
  OpenedDevice opened = Open(options.device);

  RunReport report{
      .driver = opened.launch.name,
      .device = opened.client->info(),
      .program = options.program,
      .repeat_options = RepeatOptions(options, opened),
      .injected = fault.rewrite ? fault.name + ": " + fault.description : "",
      .scope = {.selection = HashBytes(GNOMON_VERSION + work.identity + (baseline ? "held" : "")),
                .shard = shard,
                .planned = supply.seconds ? std::nullopt : schedule.size(),
                .repeat = options.repeat,
                .shuffle = options.shuffle}};
  const std::optional<Baseline> known = fault.rewrite || work.stored == 0
                                            ? std::nullopt
                                            : KnownFailures(StoredBaselinesFolder(), report.device);
  report.known_device = known.has_value();
  Diagnoser diagnoser;
  bool failed_fast = false;
  {
    DeviceUnderTest device =
        StartDrivers(std::move(opened), Jobs(options, report.device, schedule.size()),
                     options.shuffle.has_value());
    device.fault = fault.rewrite;
    device.repeat = options.repeat;
    Progress progress(report.scope.planned);
    RunObserver observer;
    observer.on_evidence = [&](const CaseResult& result, Evidence evidence) {
      WritePictures(result.name, evidence, folder);
      if (!options.no_diagnosis) diagnoser.Keep(result, std::move(evidence.actual));
    };
    observer.on_result = [&](CaseResult result) {
      if (baseline) baseline->Hold(result);
      if (known) result.known_cause = known->CauseOf(result.name, result.verdict);
      if (!result.flaky.empty()) result.diagnosis = {FlakyRemark(result)};
      result.command = CommandOf(result, supply, report);
      WriteAttachments(supply, result, folder);
      failed_fast = options.fail_fast && result.FailsRun();
      progress.Advance(CaseText(result));
      report.cases.push_back(std::move(result));
    };
    if (options.fail_fast) observer.has_enough = [&] { return failed_fast; };
    RunCases(FeedOf(work, schedule), goldens, device, observer);
  }
  if (report.cases.empty()) ThrowIfInterrupted();
  report.scope.ending = EndingOf(report, failed_fast);
  if (options.update_baseline && report.scope.ending == Ending::kComplete) {
    UpdateBaseline(*baseline, options.baseline, report);
  }

  const auto save = [&] {
    report.seconds = SecondsSince(start);
    WriteReport(report, folder);
    folder.Commit();
  };
  save();  // The diagnosis can take longer than a job that is being ended is given.
  if (!options.no_diagnosis && report.Outcome() == Verdict::kFail) {
    Diagnose(diagnoser, supply, report);
    save();
  }
  std::cout << ClosingText(report)
            << "Report:  " << (fs::canonical(options.out) / kPageFile).string() << '\n';
  return StatusOf(report.Outcome());
}

}  // namespace

Words RepeatOptions(const RunOptions& options, const OpenedDevice& device) {
  Words words = device.options;
  const auto add = [&](const std::string& option, const std::string& value) {
    words.insert(words.end(), {option, value});
  };
  if (options.goldens != StoredGoldensFolder()) add("--goldens", options.goldens);
  if (!options.inject.empty()) add("--inject", options.inject);
  if (options.repeat > 1) add("--repeat", std::to_string(options.repeat));
  if (options.shuffle) {
    add("--shuffle", std::to_string(*options.shuffle));
    if (!options.shard.empty()) add("--shard", options.shard);
    if (options.jobs) add("--jobs", std::to_string(*options.jobs));
  }
  // In a folder of its own, or it would replace the report that the command was copied from.
  add("--out", "gnomon-repeat");
  return words;
}

void RequireGoldensFolder(const std::string& folder) {
  if (std::error_code absent; fs::is_directory(folder, absent)) return;
  throw InputError(folder +
                   ": there is no such folder of goldens; `gnomon goldens update` makes one");
}

ExitStatus StatusOf(Verdict outcome) {
  if (outcome == Verdict::kError) return ExitStatus::kBadInput;
  if (outcome == Verdict::kUnsupported) return ExitStatus::kNothingJudged;
  return outcome == Verdict::kPass ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

ExitStatus RunCommand(const RunOptions& options) {
  Selection selection = Select(StoredCases(), options.cases);
  if (options.goldens != StoredGoldensFolder() && GoldenFolder(options.goldens).IsOfScenes()) {
    for (Case& each : std::exchange(selection.files, {})) {
      if (each.name.find('/') == std::string::npos) each.name.insert(0, "./");
      selection.stored.push_back(std::move(each));
    }
  }
  if (!selection.stored.empty() || options.goldens != StoredGoldensFolder()) {
    RequireGoldensFolder(options.goldens);
  }
  for (const std::string& argument : options.cases) {
    const bool has_scenes = std::ranges::any_of(selection.stored, [&](const Case& each) {
      return each.name.find('/') != std::string::npos;
    });
    // Our own goldens would leave a user's scenes unchecked, with no word of it.
    if (has_scenes && options.goldens != StoredGoldensFolder() && fs::is_directory(argument)) {
      GoldenFolder(options.goldens).UseForScenes(argument, /*update=*/false);
    }
  }
  Work work{.stored = selection.stored.size(), .claims = ReportClaims(selection)};
  CaseSupply& supply = work.supply;
  supply.make = [&](std::size_t index) { return CaseAt(selection, index).source; };
  supply.count = CaseCount(selection);
  supply.command = options.cases;
  supply.command.insert(supply.command.begin(), "run");
  supply.command_of_case = [&](std::size_t index) { return Words{"run", supply.make(index).name}; };
  for (std::size_t i = 0; i < CaseCount(selection); ++i) {
    const std::string name = supply.make(i).name;
    work.identity += name + '\n';
    if (std::error_code absent; fs::is_regular_file(name, absent)) work.inputs.push_back(name);
  }
  return Run(options, work);
}

ExitStatus RunSupply(const RunOptions& options, const CaseSupply& supply) {
  if (options.goldens != StoredGoldensFolder())
    throw InputError("--goldens: these cases have none");
  Words claims = ReportClaims({});
  claims.emplace_back("images/");
  return Run(options,
             {.supply = supply, .identity = ShellCommand(supply.command), .claims = claims});
}

}  // namespace gnomon
