#include "conformance/run/runner.h"

#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/frame/validate.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

struct Job {
  const Case* source = nullptr;
  bool stored = false;
  bool decided = false;  // The later stages have nothing to do.
  CaseResult result{};
  Evidence evidence{};
  std::optional<Frame> faulty{};

  void Decide(Verdict verdict, std::string detail) {
    decided = true;
    result.verdict = verdict;
    result.detail = std::move(detail);
  }
};

Verdict VerdictOf(DriverFailure::Kind kind) {
  if (kind == DriverFailure::Kind::kUnsupported) return Verdict::kUnsupported;
  if (kind == DriverFailure::Kind::kCrash) return Verdict::kCrash;
  return kind == DriverFailure::Kind::kTimeout ? Verdict::kTimeout : Verdict::kFail;
}

// The gravest first: a plane that fails comes before one that only warns.
std::vector<Mismatch> MismatchesOf(const Judgement& judgement, const Captures& captures) {
  std::vector<Mismatch> mismatches;
  mismatches.reserve(judgement.findings.size());
  for (const Finding& each : judgement.findings) {
    mismatches.push_back({captures[each.capture].name, each.plane, each.wrong_pixels,
                          each.marginal_pixels, each.x, each.y, each.actual, each.permitted,
                          each.marks.width, each.marks.height});
  }
  std::ranges::stable_partition(
      mismatches, [](const Mismatch& each) { return each.wrong_pixels > each.marginal_pixels; });
  return mismatches;
}

void Prepare(Job& job, const GoldenFolder& goldens, const DeviceUnderTest& device) {
  job.result = {.name = job.source->name, .purpose = job.source->purpose};
  Frame& frame = job.evidence.frame;
  try {
    frame = BuildFrame(*job.source);
  } catch (const InputError& error) {
    if (!job.stored) throw;
    job.Decide(Verdict::kError, error.what());
    return;
  }
  if (auto problem = job.stored ? goldens.Check(job.source->name, frame) : std::nullopt) {
    job.Decide(Verdict::kError, *problem);
  } else if (auto reason = WhyUnsupported(frame, device.profile)) {
    job.Decide(Verdict::kUnsupported, *reason);
  } else if (device.fault) {
    job.faulty = device.fault(frame);
    reason = WhyUnsupported(*job.faulty, device.profile);
    if (reason) job.Decide(Verdict::kUnsupported, "with the injected fault, " + *reason);
  }
}

void Replay(Job& job, const DeviceUnderTest& device) {
  const auto start = std::chrono::steady_clock::now();
  DriverReply reply = device.replay(job.faulty ? *job.faulty : job.evidence.frame);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  job.result.seconds = taken.count();
  job.result.log = std::move(reply.log);
  job.evidence.actual = std::move(reply.captures);
  if (reply.failure) job.Decide(VerdictOf(reply.failure->kind), reply.failure->message);
}

void Assess(Job& job, const DeviceProfile& profile, const RunObserver& observer) {
  Evidence evidence = std::move(job.evidence);
  Judgement judgement = Judge(evidence.frame, profile, evidence.actual);
  job.result.free_pixel_share = judgement.free_pixel_share;
  if (job.source->remark) job.result.remark = job.source->remark(evidence.actual);
  if (judgement.findings.empty()) return;

  evidence.expected = Rasterize(evidence.frame, {.depth_format = profile.depth_format});
  if (judgement.Fails()) {
    // A judge that would fail the oracle too proves nothing about the device.
    const Judgement of_oracle = Judge(evidence.frame, profile, evidence.expected);
    if (of_oracle.Fails()) {
      job.Decide(Verdict::kError, "the judge does not permit the oracle's own captures: " +
                                      Describe(MismatchesOf(of_oracle, evidence.expected).front()));
      return;
    }
  }
  job.result.mismatches = MismatchesOf(judgement, evidence.actual);
  job.Decide(judgement.Fails() ? Verdict::kFail : Verdict::kWarn,
             Describe(job.result.mismatches.front()));
  evidence.findings = std::move(judgement.findings);
  observer.on_evidence(job.result, std::move(evidence));
}

template <class Step>
auto Stage(tbb::filter_mode mode, Step step) {
  using Token = std::shared_ptr<Job>;
  return tbb::make_filter<Token, Token>(mode, [step](Token job) {
    // Isolated, or a thread that waits for the oracle's tiles could take up a case that hangs.
    if (!job->decided) tbb::this_task_arena::isolate([&] { step(*job); });
    return job;
  });
}

}  // namespace

Frame BuildFrame(const Case& each) {
  Frame frame = each.build();
  Validate(frame);
  return frame;
}

void RunCases(const Selection& selection, const GoldenFolder& goldens,
              const DeviceUnderTest& device, const RunObserver& observer) {
  using enum tbb::filter_mode;
  const std::size_t stored = selection.stored.size();
  std::size_t next = 0;
  const auto start = [&](tbb::flow_control& flow) -> std::shared_ptr<Job> {
    const std::size_t index = next++;
    if (index < stored) return std::make_shared<Job>(Job{&selection.stored[index], true});
    if (index < stored + selection.files.size()) {
      return std::make_shared<Job>(Job{&selection.files[index - stored], false});
    }
    flow.stop();
    return nullptr;
  };
  const auto finish = [&](const std::shared_ptr<Job>& job) {
    observer.on_result(std::move(job->result));
  };

  // Two cases for each thread keep all busy, and bound the frames and captures in memory.
  const int in_flight = 2 * tbb::this_task_arena::max_concurrency();
  tbb::parallel_pipeline(
      in_flight, tbb::make_filter<void, std::shared_ptr<Job>>(serial_in_order, start) &
                     Stage(parallel, [&](Job& job) { Prepare(job, goldens, device); }) &
                     Stage(device.concurrent ? parallel : serial_in_order,
                           [&](Job& job) { Replay(job, device); }) &
                     Stage(parallel, [&](Job& job) { Assess(job, device.profile, observer); }) &
                     tbb::make_filter<std::shared_ptr<Job>, void>(serial_in_order, finish));
}

}  // namespace gnomon
