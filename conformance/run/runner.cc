#include "conformance/run/runner.h"

#include <fmt/format.h>
#include <tbb/concurrent_queue.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <future>
#include <memory>
#include <thread>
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
  std::future<void> replayed{};  // By a lane.

  const Frame& ForDevice() const { return faulty ? *faulty : evidence.frame; }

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

void Replay(Job& job, const DeviceUnderTest& device, const std::function<DriverReply()>& replay) {
  const Frame& frame = job.evidence.frame;
  const auto timed = [&] {
    const auto start = std::chrono::steady_clock::now();
    DriverReply reply = replay();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    job.result.seconds += taken.count();
    return reply;
  };
  const auto judge = [&](const Captures& captures) {
    return Assess(frame, device.profile, captures, job.planned.source.tests_cracks).verdict;
  };
  auto [reply, flaky] = Repeat(device.repeat, timed, judge);
  job.result.flaky = std::move(flaky);
  job.result.process = reply.process;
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
  evidence.permitted = std::move(found.permitted);
  job.evidence = std::move(evidence);
}

using Token = std::shared_ptr<Job>;

template <class Step>
void TakeStep(Job& job, const std::atomic<bool>& enough, const Step& step) {
  if (job.decided || job.dropped) return;
  job.dropped = enough || WasInterrupted();
  try {
    // Isolated, or a thread that waits for the oracle's tiles could take up a case that hangs.
    if (!job.dropped) tbb::this_task_arena::isolate([&] { step(job); });
  } catch (const Interrupted&) {
    job.dropped = true;
  }
}

template <class Step>
tbb::filter<Token, Token> Stage(tbb::filter_mode mode, const std::atomic<bool>& enough, Step step) {
  return {mode, [step, &enough](Token job) {
            TakeStep(*job, enough, step);
            return job;
          }};
}

// Waits for one lane's device and does nothing else, so that the device never waits for a thread
// that is judging.
class LaneThread {
 public:
  LaneThread() = default;
  LaneThread(const LaneThread&) = delete;
  LaneThread& operator=(const LaneThread&) = delete;
  ~LaneThread() {
    closing_ = true;
    tasks_.emplace();
    thread_.join();
  }

  std::future<void> Add(std::function<void()> work) {
    Task task{std::move(work)};
    std::future<void> done = task.done.get_future();
    tasks_.push(std::move(task));
    return done;
  }

 private:
  // Not a packaged task, whose future would keep the work alive.
  struct Task {
    std::function<void()> work{};
    std::promise<void> done{};
  };

  void Work() {
    while (true) {
      Task task;
      tasks_.pop(task);
      if (closing_) return;
      try {
        std::exchange(task.work, nullptr)();
        task.done.set_value();
      } catch (...) {
        task.done.set_exception(std::current_exception());
      }
    }
  }

  tbb::concurrent_bounded_queue<Task> tasks_;
  std::atomic<bool> closing_ = false;
  std::thread thread_{[this] { Work(); }};
};

tbb::filter<Token, Token> ReplayStages(const DeviceUnderTest& device,
                                       std::deque<LaneThread>& threads,
                                       const std::atomic<bool>& enough) {
  using enum tbb::filter_mode;
  if (device.lanes.empty()) {
    return Stage(device.concurrent ? parallel : serial_in_order, enough, [&](Job& job) {
      Replay(job, device, [&] { return device.replay(job.ForDevice()); });
    });
  }
  const auto post = [&](Token job) {
    if (job->decided || job->dropped) return job;
    const std::size_t number = job->turn / device.cases_in_a_turn % threads.size();
    const auto pending = [&lane = device.lanes[number], &frame = job->ForDevice()] {
      return lane(frame);
    };
    // The next case must not come between a case's repeats.
    PendingReply replay = device.repeat == 1 ? pending() : [pending] { return pending()(); };
    job->replayed = threads[number].Add([&, job, replay = std::move(replay)] {
      TakeStep(*job, enough, [&](Job& each) { Replay(each, device, replay); });
    });
    return job;
  };
  const auto await = [](Token job) {
    if (job->replayed.valid()) job->replayed.get();
    return job;
  };
  return tbb::make_filter<Token, Token>(serial_in_order, post) &
         tbb::make_filter<Token, Token>(serial_in_order, await);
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

  // Two cases for each thread keep all busy, and bound the frames and captures in memory. Several
  // lanes need a turn each, and one to spare.
  std::deque<LaneThread> threads(device.lanes.size());
  const std::size_t workers = std::max(tbb::this_task_arena::max_concurrency(), 2);
  const std::size_t in_flight =
      std::max(2 * workers, threads.size() > 1 ? (threads.size() + 1) * device.cases_in_a_turn : 0);
  tbb::parallel_pipeline(
      in_flight, tbb::make_filter<void, Token>(serial_in_order, start) &
                     Stage(parallel, enough, [&](Job& job) { Prepare(job, goldens, device); }) &
                     ReplayStages(device, threads, enough) & Stage(parallel, enough, assess) &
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
