#include "conformance/tools/diagnosis/selfcheck.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <functional>
#include <mutex>
#include <set>

#include "conformance/tools/diagnosis/trial.h"

namespace gnomon {
namespace {

// Those of the numbered faults that the case catches.
std::set<std::size_t> CaughtBy(const Surveyed& surveyed, const std::set<std::size_t>& numbers,
                               const std::function<Fault(std::size_t)>& fault_of) {
  if (numbers.empty()) return {};
  const DeviceProfile profile = LoosestProfile();
  const Trial trial(surveyed, profile);
  std::set<std::size_t> caught;
  std::mutex mutex;
  tbb::parallel_for_each(numbers, [&](std::size_t number) {
    const std::optional<Frame> faulty = trial.Under(fault_of(number), std::nullopt);
    if (!faulty || !trial.Catches(*faulty)) return;
    const std::scoped_lock lock(mutex);
    caught.insert(number);
  });
  return caught;
}

}  // namespace

Selfchecker::Selfchecker(std::span<const Case> cases) {
  for (const Case& each : cases) run_.push_back({&each});
  survey_ = Survey(run_);
}

std::vector<std::vector<std::string>> Selfchecker::CasesThatCatch(std::span<const Fault> faults,
                                                                  std::size_t enough) const {
  std::vector<std::vector<std::string>> names(faults.size());
  for (const Surveyed& each : survey_) {
    std::set<std::size_t> tried;
    for (std::size_t i = 0; i < faults.size(); ++i) {
      if (names[i].size() < enough) tried.insert(i);
    }
    for (const std::size_t caught : CaughtBy(each, tried, [&](std::size_t i) { return faults[i]; }))
      names[caught].push_back(each.name());
  }
  std::ranges::for_each(names, std::ranges::sort);
  return names;
}

std::vector<Mutant> Selfchecker::Survivors(std::vector<Mutant> mutants) const {
  for (const Surveyed& each : survey_) {
    const auto exposed = std::ranges::partition(
        mutants, [&](const Mutant& mutant) { return !each.exposure.Exposes(mutant); });
    if (exposed.empty()) continue;
    const std::vector<Mutant> tried(exposed.begin(), exposed.end());
    mutants.erase(exposed.begin(), exposed.end());
    const std::vector<std::size_t> first = FirstAlike(each.observed->source->build(), tried);
    const std::set<std::size_t> caught = CaughtBy(each, {first.begin(), first.end()},
                                                  [&](std::size_t i) { return FaultOf(tried[i]); });
    for (std::size_t i = 0; i < tried.size(); ++i) {
      if (!caught.contains(first[i])) mutants.push_back(tried[i]);
    }
  }
  return mutants;
}

}  // namespace gnomon
