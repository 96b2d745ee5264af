#include "conformance/tools/diagnosis/selfcheck.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <functional>
#include <mutex>
#include <set>

#include "conformance/judge/judge.h"
#include "conformance/os/interruption.h"
#include "conformance/tools/diagnosis/cost.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

// Made when a thread first needs it.
template <class Value>
class Lazy {
 public:
  explicit Lazy(std::function<Value()> make) : make_(std::move(make)) {}

  const Value& operator*() {
    // Isolated, or a thread that waits inside could take up a task that waits for the same flag.
    std::call_once(made_,
                   [this] { tbb::this_task_arena::isolate([this] { value_.emplace(make_()); }); });
    return *value_;
  }

 private:
  std::function<Value()> make_;
  std::once_flag made_;
  std::optional<Value> value_;
};

// Those of the numbered faults that the frame catches.
std::set<std::size_t> CaughtBy(const Frame& frame, const std::set<std::size_t>& numbers,
                               const std::function<Fault(std::size_t)>& fault_of) {
  const DeviceProfile profile = LoosestProfile();
  Lazy<Captures> expected([&] { return Rasterize(frame, OptionsLike(profile)); });
  Lazy<Examiner> examiner([&] { return Examiner(frame, profile); });
  std::set<std::size_t> caught;
  std::mutex mutex;
  tbb::parallel_for_each(numbers, [&](std::size_t number) {
    ThrowIfInterrupted();
    const Frame faulty = fault_of(number).rewrite(frame);
    if (faulty == frame) return;
    const Captures predicted = Rasterize(faulty, OptionsLike(profile));
    if (predicted == *expected || !(*examiner).Fails(predicted)) return;
    const std::scoped_lock lock(mutex);
    caught.insert(number);
  });
  return caught;
}

}  // namespace

Selfchecker::Selfchecker(std::span<const Case> cases) {
  std::vector<std::pair<std::size_t, const Case*>> costs(cases.size());
  tbb::parallel_for(std::size_t{0}, cases.size(), [&](std::size_t i) {
    ThrowIfInterrupted();
    costs[i] = {CostOf(cases[i].build()), &cases[i]};
  });
  std::ranges::sort(costs);
  for (const auto& [cost, each] : costs) cases_.push_back(each);
}

std::vector<std::vector<std::string>> Selfchecker::CasesThatCatch(std::span<const Fault> faults,
                                                                  std::size_t enough) const {
  std::vector<std::vector<std::string>> names(faults.size());
  for (const Case* each : cases_) {
    std::set<std::size_t> tried;
    for (std::size_t i = 0; i < faults.size(); ++i) {
      if (names[i].size() < enough) tried.insert(i);
    }
    if (tried.empty()) break;
    for (const std::size_t caught :
         CaughtBy(each->build(), tried, [&](std::size_t i) { return faults[i]; }))
      names[caught].push_back(each->name);
  }
  std::ranges::for_each(names, std::ranges::sort);
  return names;
}

std::vector<Mutant> Selfchecker::Survivors(std::vector<Mutant> mutants) const {
  for (const Case* each : cases_) {
    if (mutants.empty()) break;
    const Frame frame = each->build();
    const Exposure exposure(frame);
    const auto exposed = std::ranges::partition(
        mutants, [&](const Mutant& mutant) { return !exposure.Exposes(mutant); });
    if (exposed.empty()) continue;
    const std::vector<Mutant> tried(exposed.begin(), exposed.end());
    mutants.erase(exposed.begin(), exposed.end());
    const std::vector<std::size_t> first = FirstAlike(frame, tried);
    const std::set<std::size_t> caught = CaughtBy(frame, {first.begin(), first.end()},
                                                  [&](std::size_t i) { return FaultOf(tried[i]); });
    for (std::size_t i = 0; i < tried.size(); ++i) {
      if (!caught.contains(first[i])) mutants.push_back(tried[i]);
    }
  }
  return mutants;
}

}  // namespace gnomon
