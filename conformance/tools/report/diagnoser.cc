#include "conformance/tools/report/diagnoser.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "conformance/tools/diagnosis/diagnosis.h"

namespace gnomon {
namespace {

// Enough for every stored case to fail. Later failures are diagnosed without their captures.
constexpr std::size_t kMaxBytes = std::size_t{512} << 20;

// Passes only rule faults out, and a long fuzzing run has too many to replay under each.
constexpr std::size_t kMaxPasses = 1000;

}  // namespace

void Diagnoser::Keep(const CaseResult& result, Captures captures) {
  if (std::ranges::none_of(result.mismatches, &Mismatch::Fails)) return;  // No fault makes a crack.
  const std::scoped_lock lock(mutex_);
  for (const CapturedPlanes& planes : captures) {
    bytes_ += 4 * (planes.color.pixels.size() + planes.depth.pixels.size()) +
              planes.stencil.pixels.size();
  }
  if (bytes_ <= kMaxBytes) captures_[result.name] = std::move(captures);
}

void Diagnoser::Diagnose(const std::function<Case(const CaseResult&)>& source_of,
                         RunReport& report) {
  std::deque<Case> sources;
  std::vector<Observed> run;
  std::vector<CaseResult*> results;
  std::size_t passes = 0;
  for (CaseResult& result : report.cases) {
    if (!result.WasJudged()) continue;
    if (!result.known_cause.empty()) continue;  // A fault that fits could only contradict it.
    if (!result.flaky.empty()) continue;        // Every fault gives the same captures each time.
    const bool failed = IsDeviceFailure(result.verdict);
    if (!failed && ++passes > kMaxPasses) continue;
    const Case& source = sources.emplace_back(source_of(result));
    run.push_back({&source, failed, std::move(captures_[result.name])});
    results.push_back(&result);
  }
  Diagnosis diagnosis = gnomon::Diagnose(run, report.device.profile);
  report.diagnosis = std::move(diagnosis.of_run);
  for (std::size_t i = 0; i < results.size(); ++i)
    results[i]->diagnosis = std::move(diagnosis.of_case[i]);
}

}  // namespace gnomon
