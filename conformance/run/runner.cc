#include "conformance/run/runner.h"

#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <utility>

#include "conformance/os/interruption.h"
#include "conformance/run/assessment.h"
#include "conformance/run/repeats.h"
#include "reference/base/input_error.h"
#include "reference/frame/validate.h"

namespace gnomon {
namespace {

struct Job {
  PlannedCase planned{};
  std::size_t turn = 0;
  bool dropped = false;  // The run ended before it had a verdict.
  bool decided = false;  // The later stages have nothing to do.
  CaseResult result{};
  Evidence evidence{};
  std::optional<Frame> faulty{};

  void Decide(Verdict verdict, std::string detail, Obstacle obstacle = Obstacle::kProfile) {
    decided = true;
    result.verdict = verdict;
    result.detail = std::move(detail);
    if (verdict == Verdict::kUnsupported) result.obstacle = obstacle;
  }
};

Planes PlanesOf(const Frame& frame) {
  Planes planes;
  for (const Command& command : frame.commands) {
    const auto* capture = std::get_if<Capture>(&command);
    if (capture == nullptr) continue;
    planes.color |= capture->planes.color;
    planes.depth |= capture->planes.depth;
    planes.stencil |= capture->planes.stencil;
  }
  return planes;
}

void Prepare(Job& job, const GoldenFolder& goldens, const DeviceUnderTest& device) {
  job.result = {.name = job.planned.source.name,
                .purpose = job.planned.source.purpose,
                .index = job.planned.index,
                .stored = job.planned.source.origin == Origin::kCatalogue};
  Frame& frame = job.evidence.frame;
  try {
    frame = BuildFrame(job.planned.source);
  } catch (const InputError& error) {
    if (!job.planned.source.HasGolden()) throw;
    job.Decide(Verdict::kError, error.what());
    return;
  }
  job.result.planes = PlanesOf(frame);
  if (auto problem = job.planned.source.HasGolden() ? goldens.Check(job.planned.source.name, frame)
                                                    : std::nullopt) {
    job.Decide(Verdict::kError, *problem);
  } else if (auto reason = WhyUnsupported(frame, device.profile)) {
    job.Decide(Verdict::kUnsupported, *reason);
  } else if (device.fault) {
    job.faulty = device.fault(frame);
    reason = WhyUnsupported(*job.faulty, device.profile);
    if (reason) job.Decide(Verdict::kUnsupported, "with the injected fault, " + *reason);
  }
}

void Replay(Job& job, const DeviceUnderTest& device,
            const std::function<DriverReply(const Frame&)>& replay) {
  const Frame& frame = job.evidence.frame;
  const auto timed = [&] {
    const auto start = std::chrono::steady_clock::now();
    DriverReply reply = replay(job.faulty ? *job.faulty : frame);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    job.result.seconds += taken.count();
    return reply;
  };
  const auto judge = [&](const Captures& captures) {
    return Assess(frame, device.profile, captures, job.planned.source.tests_cracks).verdict;
  };
  auto [reply, flaky] = Repeat(device.repeat, timed, judge);
  job.result.flaky = std::move(flaky);
  job.result.log = std::move(reply.log);
  job.evidence.actual = std::move(reply.captures);
  if (!reply.failure) return;
  const Verdict verdict = VerdictOf(reply.failure->kind);
  const bool declined_at_times = verdict == Verdict::kUnsupported && !job.result.flaky.empty();
  job.Decide(declined_at_times ? Verdict::kFail : verdict, reply.failure->message,
             Obstacle::kDriver);
}

void Conclude(Job& job, const DeviceProfile& profile) {
  Evidence evidence = std::move(job.evidence);
  const Case& source = job.planned.source;
  Assessment found = Assess(evidence.frame, profile, evidence.actual, source.tests_cracks);
  job.result.free_pixel_share = found.free_pixel_share;
  if (source.remark) job.result.remark = source.remark(evidence.actual);
  job.Decide(found.verdict, std::move(found.detail), Obstacle::kJudge);
  if (!job.result.WasJudged() || found.findings.empty()) return;

  job.result.mismatches = std::move(found.mismatches);
  evidence.expected = std::move(found.expected);
  evidence.findings = std::move(found.findings);
  job.evidence = std::move(evidence);
}

using Token = std::shared_ptr<Job>;

template <class Step>
tbb::filter<Token, Token> Stage(tbb::filter_mode mode, const std::atomic<bool>& enough, Step step) {
  return {mode, [step, &enough](Token job) {
            if (job->decided || job->dropped) return job;
            job->dropped = enough || WasInterrupted();
            try {
              // Isolated, or a thread that waits for the oracle's tiles could take up a case that
              // hangs.
              if (!job->dropped) tbb::this_task_arena::isolate([&] { step(*job); });
            } catch (const Interrupted&) {
              job->dropped = true;
            }
            return job;
          }};
}

tbb::filter<Token, Token> ReplayStages(const DeviceUnderTest& device,
                                       const std::atomic<bool>& enough) {
  using enum tbb::filter_mode;
  if (device.lanes.empty()) {
    return Stage(device.concurrent ? parallel : serial_in_order, enough,
                 [&](Job& job) { Replay(job, device, device.replay); });
  }
  const auto stage_of = [&](std::size_t lane) {
    return Stage(serial_in_order, enough, [&device, lane](Job& job) {
      if (job.turn % device.lanes.size() == lane) Replay(job, device, device.lanes[lane]);
    });
  };
  // The first lane's stage comes last, so that its case does not hold up the cases behind it.
  tbb::filter<Token, Token> stages = stage_of(0);
  for (std::size_t lane = 1; lane < device.lanes.size(); ++lane) stages = stage_of(lane) & stages;
  return stages;
}

}  // namespace

Frame BuildFrame(const Case& each) {
  Frame frame = each.build();
  Validate(frame);
  return frame;
}

void RunCases(const CaseFeed& feed, const GoldenFolder& goldens, const DeviceUnderTest& device,
              const RunObserver& observer) {
  using enum tbb::filter_mode;
  std::atomic<bool> enough = false;
  std::size_t turns = 0;
  const auto start = [&](tbb::flow_control& flow) -> Token {
    std::optional<PlannedCase> next = enough || WasInterrupted() ? std::nullopt : feed();
    if (next) return std::make_shared<Job>(Job{std::move(*next), turns++});
    flow.stop();
    return nullptr;
  };
  const auto hand_over_evidence = [&](Job& job) {
    if (job.evidence.findings.empty()) return;
    observer.on_evidence(job.result, std::exchange(job.evidence, {}));
  };
  const auto assess = [&](Job& job) {
    Conclude(job, device.profile);
    if (!observer.evidence_in_order) hand_over_evidence(job);
  };
  const auto finish = [&](const Token& job) {
    if (job->dropped || enough) return;
    hand_over_evidence(*job);
    observer.on_result(std::move(job->result));
    enough = observer.has_enough && observer.has_enough();
  };

  // Two cases for each thread keep all busy, and bound the frames and captures in memory.
  const int in_flight = 2 * tbb::this_task_arena::max_concurrency();
  tbb::parallel_pipeline(
      in_flight, tbb::make_filter<void, Token>(serial_in_order, start) &
                     Stage(parallel, enough, [&](Job& job) { Prepare(job, goldens, device); }) &
                     ReplayStages(device, enough) & Stage(parallel, enough, assess) &
                     tbb::make_filter<Token, void>(serial_in_order, finish));
}

void RunCases(const std::vector<Case>& cases, const GoldenFolder& goldens,
              const DeviceUnderTest& device, const RunObserver& observer) {
  std::size_t taken = 0;
  const CaseFeed feed = [&]() -> std::optional<PlannedCase> {
    if (taken == cases.size()) return std::nullopt;
    const std::size_t index = taken++;
    return PlannedCase{cases[index], index};
  };
  RunCases(feed, goldens, device, observer);
}

}  // namespace gnomon
