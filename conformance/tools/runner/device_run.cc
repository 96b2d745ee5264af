#include "conformance/tools/runner/device_run.h"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <iterator>
#include <ranges>
#include <set>
#include <utility>

#include "conformance/cases/catalogue.h"
#include "conformance/os/interruption.h"
#include "conformance/run/device/driver_client.h"
#include "conformance/run/goldens/hash.h"
#include "conformance/run/repeats.h"
#include "conformance/run/runner.h"
#include "conformance/run/schedule.h"
#include "conformance/tools/diagnosis/diagnosis.h"
#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/progress.h"
#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/terminal.h"
#include "conformance/tools/report/text.h"
#include "conformance/tools/runner/leaks.h"
#include "conformance/tools/runner/processes.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/paths.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

// Of the diagnosis's time, for trying failures again on a fresh device.
constexpr double kShareToRetry = 0.5;

// A new process costs about as much as a hundred small frames. This also bounds the frames that a
// leak is sought in.
constexpr int kCasesOnOneProcess = 500;

bool AwaitsDiagnosis(const CaseResult& result) {
  return IsDeviceFailure(result.verdict) && result.FailsRun();
}

// How many failures have neither a bug nor a known cause, and what is known of the first few.
std::vector<std::string> UnexplainedText(const RunReport& report, const Retrial& retrial) {
  constexpr std::size_t kMostRemarks = 3;
  std::size_t failures = 0;
  std::size_t explained = 0;
  std::set<std::string> said;
  std::set<std::string_view> of_bugs;
  for (const Bug& bug : report.bugs) {
    of_bugs.insert(bug.cases.begin(), bug.cases.end());
    said.insert(ClaimText(bug));
  }
  std::vector<std::string> sentences;
  for (const CaseResult& result : report.cases) {
    if (!AwaitsDiagnosis(result)) continue;
    ++failures;
    if (retrial.settled.contains(result.name) || of_bugs.contains(result.name) ||
        !result.known_cause.empty()) {
      ++explained;
      continue;
    }
    if (!result.diagnosis.empty() && sentences.size() < kMostRemarks &&
        said.insert(result.diagnosis.front()).second)
      sentences.push_back(result.name + ": " + result.diagnosis.front());
  }
  if (explained < failures) {
    sentences.insert(sentences.begin(),
                     fmt::format("No bug was found for {} of {} failure{}", failures - explained,
                                 failures, failures == 1 ? "" : "s"));
  }
  return sentences;
}

// Adds the bugs and the remarks to the report, and each bug's smallest frame to the folder.
void AddDiagnosis(const RunSettings& settings, const CaseSupply& supply,
                  const DeviceUnderTest& device, const Retrial& retrial, RunReport& report,
                  OutputFolder& folder) {
  std::vector<Failure> failures;
  std::map<std::string, CaseResult*> results;
  for (CaseResult& result : report.cases) {
    if (!AwaitsDiagnosis(result) || !result.flaky.empty() || retrial.settled.contains(result.name))
      continue;
    if (result.verdict == Verdict::kTimeout) {
      result.diagnosis = {"A hang is not diagnosed, since each experiment would cost a timeout"};
      continue;
    }
    failures.push_back({supply.make(result.index), result.mismatches.empty()});
    results[result.name] = &result;
  }
  Diagnosis diagnosis = Diagnose(failures, device,
                                 std::max(settings.diagnosis_seconds - retrial.seconds,
                                          settings.diagnosis_seconds * (1 - kShareToRetry)));
  for (std::size_t i = 0; i < diagnosis.bugs.size(); ++i) {
    Bug& bug = report.bugs.emplace_back(std::move(diagnosis.bugs[i]));
    folder.Write(SmallestFramePath(bug), FrameText(diagnosis.smallest[i]));
    bug.command =
        ReduceCommandOf(report, WithSlashes(fs::path(settings.out) / SmallestFramePath(bug)));
    for (const std::string& name : bug.cases) results.at(name)->diagnosis = {ClaimText(bug)};
  }
  SortByFailures(report.bugs);
  for (const auto& [name, remark] : diagnosis.remarks) results.at(name)->diagnosis = {remark};
  std::ranges::move(UnexplainedText(report, retrial), std::back_inserter(report.diagnosis));
  if (!diagnosis.cut_short.empty()) report.diagnosis.push_back(diagnosis.cut_short);
}

using Clock = std::chrono::steady_clock;

// Each process of a shuffled run has a thread of its own.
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
int Jobs(const RunSettings& settings, const DeviceInfo& device, std::optional<std::size_t> turns) {
  const std::size_t limit = settings.shuffle ? kMaxLanes : tbb::this_task_arena::max_concurrency();
  const int most = static_cast<int>(std::clamp<std::size_t>(turns.value_or(limit), 1, limit));
  if (settings.jobs) return std::min(*settings.jobs, most);
  const bool several = device.software && device.wine.empty() && settings.device.command.empty() &&
                       !settings.shuffle;
  return several ? std::min(most, 8) : 1;
}

DriverProcesses StartDrivers(OpenedDevice opened, const RunSettings& settings, std::size_t turn,
                             std::optional<std::size_t> cases) {
  if (cases) cases = (*cases + turn - 1) / turn;
  const int jobs = Jobs(settings, opened.client->info(), cases);
  return {std::move(opened), jobs};
}

// Without lanes a case takes any idle process, which shares out uneven work best.
DeviceUnderTest DeviceFor(DriverProcesses& processes, const RunSettings& settings,
                          const CaseSupply& supply, std::size_t turn) {
  DeviceUnderTest device = processes.AsPool();
  if (supply.command_of_cases) {
    device.lanes = processes.Lanes(kCasesOnOneProcess * settings.repeat);
  } else if (settings.shuffle || !device.concurrent) {
    device.lanes = processes.Lanes(std::nullopt);
  }
  device.cases_in_a_turn = turn;
  device.fault = settings.fault.rewrite;
  device.repeat = settings.repeat;
  return device;
}

// Tries the run's failures again, if the supply asks for that. `options` repeat a case in no
// shuffled order.
Retrial AddLeaks(const RunSettings& settings, const CaseSupply& supply, DriverProcesses& processes,
                 const std::vector<std::string>& options, RunReport& report) {
  if (!supply.command_of_cases) return {};
  const RunReport plain{
      .program = report.program, .repeat_options = options, .environment = report.environment};
  DeviceUnderTest device = processes.AsFirst();
  device.fault = settings.fault.rewrite;
  device.repeat = settings.repeat;
  const LeakSetting setting{.device = std::move(device),
                            .renew = [&] { processes.Renew(); },
                            .make = supply.make,
                            .command_of =
                                [&](const std::vector<std::size_t>& cases) {
                                  return CommandOnDevice(plain, supply.command_of_cases(cases));
                                },
                            .seconds = settings.diagnosis_seconds * kShareToRetry};
  Retrial retrial = Retry(report.cases, setting);
  report.diagnosis = retrial.sentences;
  return retrial;
}

// A supply's time counts from now.
CaseFeed FeedOf(const CaseSupply& supply, Schedule& schedule) {
  return [&supply, &schedule, start = Clock::now()]() -> std::optional<PlannedCase> {
    const std::optional<std::size_t> index = schedule.Next();
    const std::optional<double> seconds = supply.seconds;
    if (!index || (seconds && SecondsSince(start) >= *seconds)) return std::nullopt;
    return PlannedCase{supply.make(*index), *index};
  };
}

void WriteAttachments(const CaseSupply& supply, const CaseResult& result, OutputFolder& folder) {
  const bool is_wrong = IsDeviceFailure(result.verdict) || result.verdict == Verdict::kWarn;
  if (!supply.attachments || !is_wrong) return;
  for (const auto& [name, bytes] : supply.attachments(supply.make(result.index))) {
    folder.Write(PictureFolder(result.name) + name, bytes);
  }
}

// What names the case to another command. A case with attachments has no name outside its run.
std::string SubjectOf(const CaseResult& result, const CaseSupply& supply,
                      const RunSettings& settings) {
  if (!supply.attachments) return result.name;
  return WithSlashes(fs::path(settings.out) / PictureFolder(result.name) / kAttachedFrameFile);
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

OpenedDevice OpenAloud(const RunSettings& settings) {
  StatusLine status(settings.verbosity != Verbosity::kQuiet);
  status.Show("Starting the device...");
  return Open(settings.device);
}

// Empty unless a user's scene differs from its golden. Goldens are checked by folder.
std::string GoldensCheckCommand(const RunSettings& settings, const CaseSupply& supply,
                                const RunReport& report) {
  const auto scene = std::ranges::find_if(report.cases, IsUsersError);
  if (scene == report.cases.end()) return "";
  const auto named = std::ranges::find_if(
      supply.command | std::views::drop(1),
      [&](const auto& word) { return scene->name.starts_with(WithSlashes(fs::path(word) / "")); });
  const std::string folder =
      named != supply.command.end() ? *named : fs::path(scene->name).parent_path().string();
  return ShellCommand({report.program, "goldens", "check", folder, "--goldens", settings.goldens});
}

Remedies RemediesOf(const RunSettings& settings, const CaseSupply& supply,
                    const RunReport& report) {
  Remedies remedies{.check_goldens = GoldensCheckCommand(settings, supply, report)};
  if (settings.fault.rewrite) return remedies;
  std::vector<std::string> words = supply.command;
  words.insert(words.end(), report.reduce_options.begin(), report.reduce_options.end());
  if (settings.goldens != StoredGoldensFolder()) {
    words.insert(words.end(), {"--goldens", settings.goldens});
  }
  remedies.update_baseline = UpdatingCommand(settings.baseline, report, std::move(words));
  return remedies;
}

// Returns a line, if an update was asked for.
std::string UpdateIfComplete(const BaselineChoice& choice, const RunText& text, RunReport& report) {
  if (report.scope.ending == Ending::kComplete) return UpdateBaseline(choice, text, report);
  if (report.scope.ending != Ending::kHanging || !choice.update) return "";
  return "Not updated, as the run is partial. To record a hang, run its case alone.\n";
}

}  // namespace

Verdict RunOnDevice(const RunSettings& settings, const CaseSupply& supply) {
  const Clock::time_point start = Clock::now();
  Schedule schedule(supply.count, settings.shard, settings.shuffle);
  const GoldenFolder goldens(settings.goldens);
  const Fault& fault = settings.fault;
  DeferInterruptions();
  OutputFolder folder(settings.out, "run", supply.claims);
  for (const std::string& input : supply.inputs) folder.RequireKept(input);
  const std::optional<Baseline> baseline = ReadBaseline(settings.baseline, folder);
  OpenedDevice opened = OpenAloud(settings);

  RunReport report{.driver = opened.launch.name,
                   .device = opened.client->info(),
                   .program = settings.program,
                   .repeat_options = RepeatOptions(settings, opened),
                   .injected = InjectedText(fault),
                   .scope = {.selection = HashBytes(GNOMON_VERSION + supply.identity +
                                                    (settings.baseline.file.empty() ? "" : "held")),
                             .shard = settings.shard,
                             .planned = supply.seconds ? std::nullopt : schedule.size(),
                             .repeat = settings.repeat,
                             .shuffle = settings.shuffle}};
  report.environment = DeviceVariables();
  if (baseline) report.losses = baseline->notes().Losses(report.device.profile);
  const std::optional<Baseline> known = fault.rewrite || !supply.has_goldens
                                            ? std::nullopt
                                            : KnownFailures(StoredBaselinesFolder(), report.device);
  report.known_device = known.has_value();
  report.reduce_options = opened.options;
  if (fault.rewrite)
    report.reduce_options.insert(report.reduce_options.end(), {"--inject", fault.name});
  EarlyEnd early_end(settings.fail_fast);
  RunSettings unshuffled = settings;
  unshuffled.shuffle.reset();
  const std::vector<std::string> unshuffled_options = RepeatOptions(unshuffled, opened);
  const std::size_t turn = settings.shuffle ? 1 : supply.alike_in_a_row;
  DriverProcesses processes = StartDrivers(std::move(opened), settings, turn, schedule.size());
  DeviceUnderTest device = DeviceFor(processes, settings, supply, turn);
  RunText text(settings.verbosity);
  const bool aloud = settings.verbosity != Verbosity::kQuiet;
  {
    Progress progress(report.scope.planned, "cases", aloud);
    RunObserver observer{.has_enough = [&] { return early_end.IsDue(); },
                         .evidence_in_order = settings.fail_fast};
    observer.on_evidence = [&](const CaseResult& result, const Evidence& evidence) {
      WritePictures(result.name, evidence, folder);
    };
    observer.on_result = [&](CaseResult result) {
      if (baseline) baseline->Hold(result);
      if (known) known->Recognize(result);
      if (!result.flaky.empty()) result.diagnosis = {FlakyRemark(result)};
      result.command = CommandOf(result, supply, report);
      if (IsDeviceFailure(result.verdict))
        result.reduce_command = ReduceCommandOf(report, SubjectOf(result, supply, settings));
      WriteAttachments(supply, result, folder);
      early_end.Take(result);
      progress.Print(std::cout, text.OfCase(result));
      progress.Advance();
      report.cases.push_back(std::move(result));
    };
    RunCases(FeedOf(supply, schedule), goldens, device, observer);
  }
  if (report.cases.empty()) ThrowIfInterrupted();
  report.scope.ending = early_end.EndingOf(report);
  const std::string update = UpdateIfComplete(settings.baseline, text, report);

  const auto save = [&] {
    report.seconds = SecondsSince(start);
    WriteReport(report, folder);
    folder.Commit();
  };
  save();  // The diagnosis can take longer than a job that is being ended is given.
  if (report.Outcome() == Verdict::kFail && (supply.command_of_cases || !settings.no_diagnosis)) {
    StatusLine status(aloud);
    status.Show("Diagnosing; Ctrl-C keeps what has been found...");
    const Retrial retrial = AddLeaks(settings, supply, processes, unshuffled_options, report);
    device.renew = [&] { processes.Renew(); };
    if (!settings.no_diagnosis) AddDiagnosis(settings, supply, device, retrial, report, folder);
    save();
  }
  processes.Renew();
  const std::string next = NextCommand(report, RemediesOf(settings, supply, report));
  std::cout << text.OfRun(report, next) << update << text.LastLines(settings.out, next);
  return report.Outcome();
}

std::vector<std::string> RepeatOptions(const RunSettings& settings, const OpenedDevice& device) {
  std::vector<std::string> words = device.options;
  const auto add = [&](const std::string& option, const std::string& value) {
    words.insert(words.end(), {option, value});
  };
  if (settings.goldens != StoredGoldensFolder()) add("--goldens", settings.goldens);
  if (settings.fault.rewrite) add("--inject", settings.fault.name);
  if (settings.repeat > 1) add("--repeat", std::to_string(settings.repeat));
  if (settings.shuffle) {
    add("--shuffle", std::to_string(*settings.shuffle));
    const auto [number, count] = settings.shard;
    if (count > 1) add("--shard", fmt::format("{}/{}", number, count));
    if (settings.jobs) add("--jobs", std::to_string(*settings.jobs));
  }
  // In a folder of its own, or it would replace the report that the command was copied from.
  add("--out", "gnomon-repeat");
  return words;
}

std::string InjectedText(const Fault& fault) {
  return fault.rewrite ? fault.name + ": " + fault.description : "";
}

}  // namespace gnomon
