#include "conformance/tools/diagnosis/investigation.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <utility>

#include "conformance/cases/catalogue.h"
#include "conformance/tools/diagnosis/inference.h"
#include "reference/base/enum_format.h"
#include "reference/lattice/random.h"

namespace gnomon {
namespace {

constexpr std::size_t kMostSteps = 16;  // Each costs up to a hundred replays.
constexpr std::size_t kNewFrames = 12;
constexpr int kChangesInANewFrame = 3;
constexpr int kMostRounds = 3;
// An effect that misses more failures than this is no guide to what would show.
constexpr double kMostShareMissed = 0.25;
constexpr std::size_t kMostMissesExcused = 12;

using Result = Experiment::Result;

struct Fit {
  Effect effect{};
  std::vector<const Experiment*> missed{};  // The failures that it does not reproduce.
};

// The effect may then fall on another step.
bool Reorders(const Experiment& experiment) {
  return std::ranges::count(experiment.variations, &OrderKnob(), &Variation::knob) > 0;
}

class Investigator {
 public:
  Investigator(const Laboratory& laboratory, Script smallest, Outcome outcome)
      : experiments_(laboratory, std::move(smallest), std::move(outcome)),
        profile_(laboratory.profile()) {}

  std::optional<Claim> Run() {
    const bool large = IsLarge(experiments_.all().front().frame);
    experiments_.VaryEachKnob(large);
    if (!large) ChooseEffect();
    harmless_ = Harmless();
    // Near misses that fail take a condition away, and what is left needs a new test.
    for (int round = 0; round < kMostRounds; ++round) {
      const Inference inference = Infer(experiments_, effect(), fit_ && IsExact(*fit_));
      Claim claim{inference.trigger, nullptr, experiments_.outcome().verdict == Verdict::kWarn};
      if (!TestNearMisses(inference, claim.bug)) continue;
      TestWhatShouldFail(claim.bug);
      if (claim.bug.new_frames == 0 || 2 * claim.bug.new_frames_failed <= claim.bug.new_frames)
        break;
      Describe(claim);
      if (claim.bug.effect.empty() && claim.trigger.IsBare()) break;
      return claim;
    }
    return std::nullopt;
  }

 private:
  const Effect* effect() const { return fit_ ? &fit_->effect : nullptr; }

  bool IsReproduced(const Effect& by, const Experiment& failure) const {
    const std::optional<Frame> faulty = by.On(failure.script);
    return faulty && Reproduces(*faulty, profile_, failure.actual);
  }

  std::optional<Fit> FitOf(const Effect& candidate) const {
    experiments_.laboratory().Check();
    const Experiment& smallest = experiments_.all().front();
    // A frame that is wrong enough permits anything, so it must also forbid the right result.
    if (!IsReproduced(candidate, smallest) || !WouldShow(candidate, smallest, profile_) ||
        Reproduces(*candidate.On(smallest.script), profile_, Predicted(smallest.frame, profile_))) {
      return std::nullopt;
    }
    const auto failures =
        std::ranges::count(experiments_.all(), Result::kFails, &Experiment::result);
    Fit fit{candidate};
    for (const Experiment& each : experiments_.all()) {
      if (each.result != Result::kFails || Reorders(each) || IsReproduced(candidate, each))
        continue;
      fit.missed.push_back(&each);
      if (static_cast<double>(fit.missed.size()) > kMostShareMissed * static_cast<double>(failures))
        return std::nullopt;
    }
    return fit;
  }

  void ChooseEffect() {
    if (experiments_.outcome().verdict != Verdict::kFail || experiments_.outcome().DriverFailed())
      return;
    const std::vector<Effect> candidates =
        EffectsFor(experiments_.smallest(), experiments_.outcome(), profile_);
    std::vector<std::optional<Fit>> fits(candidates.size());
    tbb::parallel_for(std::size_t{0}, fits.size(),
                      [&](std::size_t i) { fits[i] = FitOf(candidates[i]); });
    std::erase(fits, std::nullopt);
    const auto listed = std::ranges::stable_partition(
        fits, [](const std::optional<Fit>& fit) { return fit->effect.fault == nullptr; });
    // With a further condition, a listed fault would not be what it says.
    for (const std::optional<Fit>& fit : listed) {
      if (!whole_fault_ && ConditionsUnder(*fit) == 0 && IsExact(*fit) &&
          HoldsInStoredCases(*fit->effect.fault))
        whole_fault_ = fit;
    }
    // It has conditions of its own, which a trigger that is read through it would leave out.
    fits.erase(listed.begin(), listed.end());
    fit_ = fits.empty() ? whole_fault_ : Plainest(std::move(fits));
  }

  // Beside the presence of the steps.
  std::size_t ConditionsUnder(const Fit& fit) const {
    experiments_.laboratory().Check();
    return std::ranges::count_if(
        Infer(experiments_, &fit.effect, /*exact=*/true).healing,
        [](const auto& each) { return each.first.knob != &PresenceKnob(); });
  }

  // The one that reproduces the most failures, and then needs the fewest conditions.
  std::optional<Fit> Plainest(std::vector<std::optional<Fit>> fits) const {
    const auto misses = [](const std::optional<Fit>& fit) { return fit->missed.size(); };
    const std::size_t fewest = misses(*std::ranges::min_element(fits, {}, misses));
    std::erase_if(fits, [&](const std::optional<Fit>& fit) { return misses(fit) > fewest; });
    std::vector<std::size_t> weights(fits.size());
    tbb::parallel_for(std::size_t{0}, fits.size(), [&](std::size_t i) {
      weights[i] = ConditionsUnder(*fits[i]) + fits[i]->effect.doubt;
    });
    return fits[std::ranges::min_element(weights) - weights.begin()];
  }

  // The smallest frame may lack what would tell a fault from a narrower bug.
  bool HoldsInStoredCases(const Fault& fault) const {
    static const std::vector<Case> cases = LatticeCases();
    constexpr std::size_t kStride = 37;  // Neighbours are alike.
    std::atomic<std::size_t> tried = 0;
    std::atomic<bool> holds = true;
    for (std::size_t start = 0; start < kStride && holds && tried < kNewFrames; ++start) {
      tbb::parallel_for(start, cases.size(), kStride, [&](std::size_t i) {
        experiments_.laboratory().Check();
        const Frame frame = cases[i].build();
        if (WhyUnsupported(frame, profile_)) return;
        const Frame faulty = fault.rewrite(frame);
        if (faulty == frame) return;
        const Captures predicted = Predicted(faulty, profile_);
        if (predicted == Predicted(frame, profile_) || !Judge(frame, profile_, predicted).Fails())
          return;
        ++tried;
        if (Try(frame, experiments_.laboratory().device()).verdict == Verdict::kPass) holds = false;
      });
    }
    return holds;
  }

  // The changes that kept the failure as it was.
  std::vector<Variation> Harmless() const {
    std::vector<Variation> harmless;
    for (const Experiment& each : experiments_.all()) {
      if (each.result != Result::kFails || each.variations.size() != 1 || Reorders(each)) continue;
      if (fit_ && std::ranges::count(fit_->missed, &each) > 0) continue;
      harmless.push_back(each.variations.front());
    }
    return harmless;
  }

  // Up to so many new frames that would show the fault: each has some harmless changes, and then
  // the healing one if that is given.
  std::vector<const Experiment*> RunNew(std::size_t wanted,
                                        const std::pair<const Site, Variation>* healing) {
    std::vector<Experiment> fresh;
    for (std::size_t tries = 0; !harmless_.empty() && tries < 8 * wanted && fresh.size() < wanted;
         ++tries) {
      std::vector<Variation> variations(kChangesInANewFrame);
      for (Variation& each : variations) each = random_.Pick(harmless_);
      if (healing != nullptr) variations.push_back(healing->second);
      std::optional<Experiment> experiment = experiments_.Prepare(std::move(variations));
      if (!experiment || (healing != nullptr && !experiment->differences.contains(healing->first)))
        continue;
      if (!fit_ || WouldShow(fit_->effect, *experiment, profile_) ||
          (healing != nullptr && !IsTrusted()))
        fresh.push_back(std::move(*experiment));
    }
    return experiments_.Run(std::move(fresh));
  }

  bool IsTrusted() const { return fit_ && fit_->missed.empty(); }

  void TestWhatShouldFail(Bug& bug) {
    for (const Experiment* each : RunNew(kNewFrames, nullptr)) {
      bug.new_frames += each->result == Result::kInconclusive ? 0 : 1;
      if (each->result != Result::kFails) continue;
      ++bug.new_frames_failed;
      for (std::optional<Fit>* fit : {&fit_, &whole_fault_}) {
        if (*fit && !IsReproduced((*fit)->effect, *each)) (*fit)->missed.push_back(each);
      }
    }
  }

  // False if a condition proves needless. One near miss that fails among several that pass has
  // more likely met another bug.
  bool TestNearMisses(const Inference& inference, Bug& bug) {
    constexpr std::size_t kAfterAFailure = 4;
    const std::size_t each_gets =
        std::max<std::size_t>(kNewFrames / std::max<std::size_t>(inference.healing.size(), 1), 1);
    bool holds = true;
    for (const auto& healing : inference.healing) {
      std::vector<const Experiment*> misses = RunNew(each_gets, &healing);
      const auto count = [&](Result result) {
        return static_cast<int>(std::ranges::count(misses, result, &Experiment::result));
      };
      if (count(Result::kFails) > 0)
        std::ranges::copy(RunNew(kAfterAFailure, &healing), std::back_inserter(misses));
      bug.near_misses += count(Result::kPasses) + count(Result::kFails);
      bug.near_misses_passed += count(Result::kPasses);
      if (3 * count(Result::kFails) > count(Result::kPasses)) {
        holds = false;
        continue;
      }
      for (const Experiment* miss : misses) {
        if (miss->result == Result::kFails) experiments_.SetAside(*miss);
      }
    }
    return holds;
  }

  // A change may have woken another bug. The device then also fails the frame that asks for the
  // effect.
  bool IsExact(const Fit& fit) const {
    return fit.missed.size() <= kMostMissesExcused &&
           std::ranges::all_of(fit.missed, [&](const Experiment* miss) {
             const std::optional<Frame> faulty = fit.effect.On(miss->script);
             return faulty &&
                    Try(*faulty, experiments_.laboratory().device()).verdict == Verdict::kFail;
           });
  }

  void Describe(Claim& claim) const {
    Bug& bug = claim.bug;
    bug.trigger = claim.trigger.Text();
    bug.provided = claim.trigger.ProvisoText();
    const Outcome& outcome = experiments_.outcome();
    bug.symptom =
        outcome.DriverFailed() ? outcome.detail : gnomon::Describe(outcome.mismatches.front());
    if (whole_fault_ && IsExact(*whole_fault_)) {
      claim.fault = whole_fault_->effect.fault;
      bug.fault = claim.fault->name;
      bug.effect = claim.fault->description;
    } else if (fit_ && fit_->effect.fault == nullptr && IsExact(*fit_)) {
      const Effect& found = fit_->effect;
      if (found.knob != &PresenceKnob()) claim.misread = found.knob;
      bug.effect = fmt::format(fmt::runtime(found.format), claim.trigger.NameOfStep(found.step),
                               claim.trigger.NameOfStep(found.source.value_or(found.step)));
    }
  }

  Experiments experiments_;
  const DeviceProfile& profile_;
  std::optional<Fit> fit_;
  std::optional<Fit> whole_fault_;
  std::vector<Variation> harmless_;
  Random random_{1};
};

}  // namespace

std::optional<Claim> Investigate(const Frame& smallest, const Outcome& outcome,
                                 const Laboratory& laboratory) {
  Script script = ScriptOf(smallest);
  if (script.steps.size() > kMostSteps) return std::nullopt;
  Outcome again = Try(FrameOf(script), laboratory.device());
  if (!FailsAlike(outcome, again, Likeness::kAnyPlane)) return std::nullopt;
  return Investigator(laboratory, std::move(script), std::move(again)).Run();
}

}  // namespace gnomon
