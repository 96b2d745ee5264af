#include "conformance/tools/diagnosis/diagnosis.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <optional>

#include "conformance/tools/diagnosis/trial.h"

namespace gnomon {
namespace {

// These bound the time, and can only make the diagnosis say less.
constexpr std::size_t kConditionalTries = 48;   // For each failure that is searched.
constexpr std::size_t kSearchBudget = 600'000;  // In Surveyed::cost, of searches that find nothing.

struct Candidate {
  Fit fit{};
  std::optional<Mutant> mutant{};
  std::atomic<bool> contradicted = false;
};

class Fitter {
 public:
  Fitter(std::span<const Surveyed> survey, const DeviceProfile& profile)
      : survey_(survey), profile_(profile) {}

  // Each failure that nothing explains yet, the cheapest first, is searched for faults, and those
  // are then held to the whole run.
  Fitting Run() {
    std::size_t wasted = 0;
    for (const Surveyed& seed : survey_) {
      if (seed.observed->captures.empty() || explained_.contains(seed.index)) continue;
      if (wasted > 0 && wasted + seed.cost > kSearchBudget) break;
      fitting_.searched.insert(seed.index);
      Try(seed, Unconditional());
      if (!explained_.contains(seed.index)) Try(seed, LikeliestConditional(seed));
      if (!explained_.contains(seed.index)) wasted += seed.cost;
    }
    std::vector<Fit>& fits = fitting_.fits;
    std::ranges::stable_sort(fits, std::greater{},
                             [](const Fit& fit) { return fit.reproduces.size(); });
    std::erase_if(fits, [all = fits](const Fit& fit) {
      return std::ranges::any_of(all, [&](const Fit& other) {
        return other.reproduces != fit.reproduces &&
               std::ranges::includes(other.reproduces, fit.reproduces);
      });
    });
    return std::move(fitting_);
  }

 private:
  using Candidates = std::deque<Candidate>;

  Candidates Unconditional() const {
    Candidates candidates;
    for (const Fault& fault : ListedFaults()) candidates.emplace_back(Fit{fault});
    for (const Mutant& mutant : mutants_) {
      if (!mutant.condition) candidates.emplace_back(Fit{FaultOf(mutant)}, mutant);
    }
    return candidates;
  }

  // Those that the most unexplained failures and the fewest passes expose.
  Candidates LikeliestConditional(const Surveyed& seed) const {
    std::vector<int> weights;
    for (const Surveyed& each : survey_) {
      weights.push_back(each.observed->failed ? static_cast<int>(!explained_.contains(each.index))
                                              : -1);
    }
    std::vector<std::pair<int, const Mutant*>> scored;
    for (const Mutant& mutant : mutants_) {
      if (!mutant.condition || !seed.exposure.Exposes(mutant)) continue;
      int score = 0;
      for (std::size_t i = 0; i < survey_.size(); ++i) {
        if (survey_[i].exposure.Exposes(mutant)) score += weights[i];
      }
      scored.emplace_back(-score, &mutant);
    }
    std::ranges::sort(scored);
    scored.resize(std::min(scored.size(), kConditionalTries));
    Candidates candidates;
    for (const auto& [score, mutant] : scored)
      candidates.emplace_back(Fit{FaultOf(*mutant)}, *mutant);
    return candidates;
  }

  void Try(const Surveyed& seed, Candidates candidates) {
    const Trial trial(seed, profile_);
    tbb::parallel_for_each(candidates, [&](Candidate& candidate) {
      const std::optional<Frame> faulty = weighed_.contains(candidate.fit.fault.name)
                                              ? std::nullopt
                                              : trial.Under(candidate.fit.fault, candidate.mutant);
      candidate.contradicted = !faulty || !trial.IsExplainedBy(*faulty) ||
                               (candidate.mutant && candidate.mutant->condition &&
                                trial.OnlyLosesDraws(*candidate.mutant, *faulty));
    });
    for (const Candidate& candidate : candidates) {
      if (!candidate.contradicted) weighed_.insert(candidate.fit.fault.name);
    }
    // The cheap cases dispose of most candidates, so the threads take the cases in order.
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(std::size_t{0}, survey_.size(),
                      [&](std::size_t) { Weigh(survey_[next++], candidates); });
    for (Candidate& candidate : candidates) {
      if (candidate.contradicted) continue;
      explained_.insert(candidate.fit.reproduces.begin(), candidate.fit.reproduces.end());
      fitting_.fits.push_back(std::move(candidate.fit));
    }
  }

  void Weigh(const Surveyed& surveyed, Candidates& candidates) {
    if (surveyed.observed->failed && surveyed.observed->captures.empty()) return;
    std::optional<Trial> trial;
    for (Candidate& candidate : candidates) {
      if (candidate.contradicted) continue;
      if (!trial) trial.emplace(surveyed, profile_);
      const std::optional<Frame> faulty = trial->Under(candidate.fit.fault, candidate.mutant);
      const Bearing bearing = faulty ? trial->BearingOn(*faulty) : Bearing::kNone;
      if (bearing == Bearing::kContradicts) candidate.contradicted = true;
      if (bearing != Bearing::kReproduces) continue;
      const std::scoped_lock lock(mutex_);
      candidate.fit.reproduces.insert(surveyed.index);
    }
  }

  std::span<const Surveyed> survey_;
  const DeviceProfile& profile_;
  std::vector<Mutant> mutants_ = Mutants();
  std::set<std::string> weighed_;
  std::set<std::size_t> explained_;
  std::mutex mutex_;
  Fitting fitting_;
};

}  // namespace

Fitting FitFaults(std::span<const Surveyed> survey, const DeviceProfile& profile) {
  return Fitter(survey, profile).Run();
}

}  // namespace gnomon
