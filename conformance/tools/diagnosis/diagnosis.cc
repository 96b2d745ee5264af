#include "conformance/tools/diagnosis/diagnosis.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "conformance/cases/faults/rewriter.h"
#include "conformance/tools/diagnosis/cost.h"
#include "conformance/tools/diagnosis/effect.h"
#include "conformance/tools/diagnosis/kinship.h"
#include "conformance/tools/diagnosis/smallest.h"
#include "conformance/tools/triage/bug_report.h"

namespace gnomon {
namespace {

using Seconds = std::chrono::duration<double>;

// The shares of the whole time that one bug may take. They can only make the diagnosis say less.
constexpr double kToReduce = 1.0 / 24;
constexpr double kToInvestigate = 1.0 / 12;
constexpr double kToGroup = 1.0 / 24;
constexpr double kInVain = 1.0 / 48;  // On failures that lead to no new bug.

constexpr int kSteadyReplays = 3;

Seconds Now() { return Laboratory::Clock::now().time_since_epoch(); }

struct Suspect {
  const Case* source = nullptr;
  bool driver_failed = false;
  std::size_t cost = 0;
  std::optional<Frame> cured{};  // Without a known bug's trigger, and failing still.
  std::optional<std::size_t> bug{};
  bool holds_a_trigger = false;
  bool is_reduced = false;  // All that its frame has is needed for the failure.

  Frame frame() const { return cured ? *cured : source->build(); }
};

class Diagnoser {
 public:
  Diagnoser(const DeviceUnderTest& device, double limit)
      : laboratory_(device, limit), limit_(limit) {}

  Diagnosis Run(std::span<const Failure> failures) && {
    try {
      Line(failures);
      // Those without a known trigger come first, as they are the likeliest to have a new bug.
      while (Suspect* next = NextSuspect()) Examine(*next);
    } catch (const Interrupted&) {
      result_.cut_short = "The diagnosis was interrupted";
    } catch (const OutOfTime&) {
      result_.cut_short = "The diagnosis ran out of time; --diagnosis-seconds gives it more";
    }
    for (const Suspect& each : suspects_) {
      if (!each.bug) continue;
      std::vector<std::string>& cases = result_.bugs[*each.bug].cases;
      if (each.source->name != cases.front()) cases.push_back(each.source->name);
      result_.remarks.erase(each.source->name);
    }
    return std::move(result_);
  }

 private:
  const DeviceUnderTest& device() const { return laboratory_.device(); }

  void Line(std::span<const Failure> failures) {
    suspects_.resize(failures.size());
    tbb::parallel_for(std::size_t{0}, failures.size(), [&](std::size_t i) {
      laboratory_.Check();
      suspects_[i] = {&failures[i].source, failures[i].driver_failed,
                      CostOf(failures[i].source.build())};
    });
    std::ranges::stable_sort(suspects_, {}, &Suspect::cost);
  }

  Suspect* NextSuspect() {
    const bool patient = in_vain_ < limit_ * kInVain * (std::ssize(result_.bugs) + 1);
    for (const bool holding : {false, true}) {
      for (Suspect& each : suspects_) {
        if (each.bug || each.holds_a_trigger != holding ||
            result_.remarks.contains(each.source->name))
          continue;
        if (patient) return &each;
        result_.cut_short =
            "Some failures were not examined, after several led to no new bug; --diagnosis-seconds "
            "gives them time";
        return nullptr;
      }
    }
    return nullptr;
  }

  void Examine(Suspect& suspect) {
    const Seconds start = Now();
    const std::size_t bugs = result_.bugs.size();
    result_.remarks[suspect.source->name] = FindBugOf(suspect);
    if (result_.bugs.size() == bugs) in_vain_ += Now() - start;
  }

  // A sentence, unless `first` and further replays all fail like the model.
  std::optional<std::string> Unsteadiness(const Frame& frame, const Outcome& model,
                                          const Outcome& first) const {
    const auto is_alike = [&](const Outcome& each) {
      return each.ShowsProblem() &&
             (!model.ShowsProblem() || FailsAlike(model, each, Likeness::kAnyPlane));
    };
    int alike = is_alike(first) ? 1 : 0;
    for (int i = 1; i < kSteadyReplays; ++i) alike += is_alike(Try(frame, device())) ? 1 : 0;
    if (alike == kSteadyReplays) return std::nullopt;
    return fmt::format(
        "It failed alike in {} of {} further replays, so the device is flaky or its earlier frames "
        "matter",
        alike, kSteadyReplays);
  }

  // Returns why it has none, if so.
  std::string FindBugOf(Suspect& suspect) {
    const Frame frame = suspect.frame();
    const Outcome outcome = Try(frame, device());
    if (outcome.verdict == Verdict::kTimeout) return "The driver hung on it in the diagnosis";
    if (outcome.DriverFailed() && !suspect.driver_failed)
      return "The driver failed on it in the diagnosis: " + outcome.detail;
    if (auto remark = Unsteadiness(frame, outcome, outcome)) return *remark;
    const Reduction smallest =
        SmallestOf(frame, outcome, laboratory_, (limit_ * kToReduce).count());
    // A reduction would keep whatever an earlier frame has left in the device.
    if (device().renew) device().renew();
    if (Unsteadiness(smallest.frame, smallest.outcome, Try(smallest.frame, device())))
      return "Its reduced frame does not fail each time, so the device is flaky or its earlier "
             "frames matter";

    for (std::size_t bug = 0; bug < ways_.size(); ++bug) {
      const bool accounts = std::ranges::any_of(ways_[bug], [&](const Claim& way) {
        Suspect reduced{.source = suspect.source, .cured = smallest.frame, .is_reduced = true};
        return AccountsFor(way, reduced);
      });
      if (!accounts) continue;
      suspect.bug = bug;
      return "";
    }
    const std::string size = SizeText(smallest.frame);
    if (suspect.holds_a_trigger && IsLarge(smallest.frame))
      return "It holds the trigger of a bug above, but fails without it too. It reduces to " + size;
    std::optional<Claim> claim;
    try {
      claim = Investigate(smallest.frame, smallest.outcome,
                          Laboratory(device(), (limit_ * kToInvestigate).count()));
    } catch (const OutOfTime&) {
      laboratory_.Check();
      return "Its experiments took too long; --diagnosis-seconds gives them more time. It reduces "
             "to " +
             size;
    }
    if (!claim) return "No trigger held up in tests on the device. It reduces to " + size;
    claim->bug.size = size;
    claim->bug.cases = {suspect.source->name};
    suspect.bug = Add(std::move(*claim), smallest.frame);
    Group(*suspect.bug);
    return "";
  }

  // Returns the number of its bug.
  std::size_t Add(Claim claim, const Frame& smallest) {
    const auto is_kin = [&](const Claim& way) { return AreOneBug(way, claim); };
    const std::size_t bug = std::ranges::find_if(ways_,
                                                 [&](const std::vector<Claim>& ways) {
                                                   return std::ranges::any_of(ways, is_kin);
                                                 }) -
                            ways_.begin();
    if (bug == ways_.size()) {
      ways_.emplace_back();
      result_.bugs.push_back(claim.bug);
      result_.smallest.push_back(smallest);
    } else if (const std::string text = ClaimText(claim.bug); std::ranges::none_of(
                   ways_[bug], [&](const Claim& way) { return ClaimText(way.bug) == text; })) {
      result_.bugs[bug].other_ways.push_back(text);
    }
    ways_[bug].push_back(std::move(claim));
    return bug;
  }

  // After a bug has gained a way.
  void Group(std::size_t bug) {
    const Seconds end = Now() + limit_ * kToGroup;
    // The threads take the suspects in order, so that the cheap ones are reached in time.
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(std::size_t{0}, suspects_.size(), [&](std::size_t) {
      Suspect& each = suspects_[next++];
      laboratory_.Check();
      if (each.bug) return;
      if (Now() > end) {
        each.holds_a_trigger = true;  // For all we know.
      } else if (AccountsFor(ways_[bug].back(), each) || AccountForTogether(ways_[bug], each)) {
        each.bug = bug;
      }
    });
  }

  static bool IsHealed(Verdict verdict, const Suspect& suspect) {
    return verdict == Verdict::kPass ||
           (verdict == Verdict::kWarn && !suspect.source->tests_cracks);
  }

  bool AccountForTogether(std::span<const Claim> ways, const Suspect& suspect) const {
    if (ways.size() < 2) return false;
    const Script script = ScriptOf(suspect.frame());
    const Frame cured = WithoutAnyOf(ways, script);
    return cured != FrameOf(script) && IsValid(cured) &&
           IsHealed(Try(cured, device()).verdict, suspect);
  }

  bool AccountsFor(const Claim& claim, Suspect& suspect) const {
    if (claim.makes_cracks && !suspect.source->tests_cracks) return false;
    const Frame frame = suspect.frame();
    if (const Frame faulty = claim.fault == nullptr ? frame : claim.fault->rewrite(frame);
        faulty != frame) {
      suspect.holds_a_trigger = true;
      const DriverReply reply = Replay(frame, device());
      if (!reply.failure && Reproduces(faulty, laboratory_.profile(), reply.captures)) return true;
    }
    const Script script = ScriptOf(frame);
    if (!claim.trigger.IsHeldBy(script)) return false;
    suspect.holds_a_trigger = true;
    // One cure may heal by hiding another bug, so each that can be tried must heal.
    bool healed = false;
    for (const Cure& cure : claim.trigger.cures) {
      Frame cured = claim.trigger.Cured(script, cure);
      if (cured == frame || !IsValid(cured)) continue;
      const Verdict verdict = Try(cured, device()).verdict;
      if (IsHealed(verdict, suspect)) {
        healed |= suspect.is_reduced || !cure.knob->replaces;
      } else if (verdict == Verdict::kWarn || IsDeviceFailure(verdict)) {
        suspect.cured = std::move(cured);
        return false;
      }
    }
    return healed;
  }

  Laboratory laboratory_;
  Seconds limit_;
  std::vector<Suspect> suspects_;         // The cheapest first.
  std::vector<std::vector<Claim>> ways_;  // For each bug.
  Seconds in_vain_{};
  Diagnosis result_;
};

}  // namespace

Diagnosis Diagnose(std::span<const Failure> failures, const DeviceUnderTest& device,
                   double seconds) {
  return Diagnoser(device, seconds).Run(failures);
}

}  // namespace gnomon
