#include "conformance/report/diagnoser.h"

#include <utility>

#include "conformance/diagnosis/diagnosis.h"

namespace gnomon {
namespace {

// Enough for every stored case to fail. Later failures are diagnosed without their captures.
constexpr std::size_t kMaxBytes = std::size_t{512} << 20;

}  // namespace

void Diagnoser::Keep(const CaseResult& result, Captures captures) {
  if (result.verdict != Verdict::kFail) return;
  const std::scoped_lock lock(mutex_);
  for (const CapturedPlanes& planes : captures) {
    bytes_ += 4 * (planes.color.pixels.size() + planes.depth.pixels.size()) +
              planes.stencil.pixels.size();
  }
  if (bytes_ <= kMaxBytes) captures_[result.name] = std::move(captures);
}

void Diagnoser::Diagnose(const Selection& selection, RunReport& report) {
  std::vector<Observed> run;
  std::vector<CaseResult*> results;
  for (std::size_t i = 0; i < report.cases.size(); ++i) {
    CaseResult& result = report.cases[i];
    if (result.verdict == Verdict::kUnsupported || result.verdict == Verdict::kError) continue;
    const std::size_t stored = selection.stored.size();
    run.push_back({i < stored ? &selection.stored[i] : &selection.files[i - stored],
                   IsDeviceFailure(result.verdict), std::move(captures_[result.name])});
    results.push_back(&result);
  }
  Diagnosis diagnosis = gnomon::Diagnose(run, report.device.profile);
  report.diagnosis = std::move(diagnosis.of_run);
  for (std::size_t i = 0; i < results.size(); ++i)
    results[i]->diagnosis = std::move(diagnosis.of_case[i]);
}

}  // namespace gnomon
