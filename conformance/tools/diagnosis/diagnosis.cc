#include "conformance/tools/diagnosis/diagnosis.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <optional>
#include <utility>

#include "conformance/cases/faults/rewriter.h"
#include "conformance/tools/diagnosis/cost.h"
#include "conformance/tools/diagnosis/effect.h"
#include "conformance/tools/diagnosis/investigation.h"
#include "conformance/tools/diagnosis/smallest.h"
#include "conformance/tools/triage/bug_report.h"

namespace gnomon {
namespace {

using Seconds = std::chrono::duration<double>;

// The shares of the whole time that one bug may take. They can only make the diagnosis say less.
constexpr double kToReduce = 1.0 / 24;
constexpr double kToInvestigate = 1.0 / 12;
constexpr double kToGroup = 1.0 / 24;
constexpr double kInVain = 1.0 / 60;  // On reductions that lead to no new bug.

constexpr int kSteadyReplays = 3;

Seconds Now() { return Laboratory::Clock::now().time_since_epoch(); }

struct Suspect {
  const Case* source = nullptr;
  std::size_t cost = 0;
  std::optional<Frame> cured{};  // Without a known bug's trigger, and failing still.
  std::optional<std::size_t> bug{};
  bool holds_a_trigger = false;

  Frame frame() const { return cured ? *cured : source->build(); }
};

// Whether all that the first needs of some knobs, the second can agree with.
bool IsPartOf(const std::vector<Condition>& part, const std::vector<Condition>& whole) {
  return std::ranges::all_of(part, [&](const Condition& each) {
    const auto same = std::ranges::find(whole, each.knob, &Condition::knob);
    return same != whole.end() && std::ranges::any_of(same->failing, [&](const std::string& value) {
             return each.IsMetBy(value);
           });
  });
}

bool IsPartOf(const Trigger& part, const Trigger& whole) {
  return IsPartOf(part.of_frame, whole.of_frame) &&
         std::ranges::equal(part.stages, whole.stages, [](const Stage& a, const Stage& b) {
           return a.noun == b.noun && IsPartOf(a.conditions, b.conditions);
         });
}

// One bug, reached from another frame, may come with a further condition.
bool AreOneBug(const Claim& a, const Claim& b) {
  if (a.fault != nullptr || b.fault != nullptr) return a.fault == b.fault;
  if (a.trigger.Text() == b.trigger.Text()) return true;
  // Many bugs go wrong in a single draw, so that alone is no likeness.
  if (a.bug.effect != b.bug.effect || (a.misread == nullptr && a.trigger.stages.size() < 2))
    return false;
  return IsPartOf(a.trigger, b.trigger) || IsPartOf(b.trigger, a.trigger);
}

class Diagnoser {
 public:
  Diagnoser(const DeviceUnderTest& device, double limit)
      : laboratory_(device, limit), limit_(limit) {}

  Diagnosis Run(std::span<const Case> failures) && {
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
  struct Known {
    Claim claim{};
    std::size_t bug = 0;
  };

  const DeviceUnderTest& device() const { return laboratory_.device(); }

  void Line(std::span<const Case> failures) {
    suspects_.resize(failures.size());
    tbb::parallel_for(std::size_t{0}, failures.size(), [&](std::size_t i) {
      laboratory_.Check();
      suspects_[i] = {&failures[i], CostOf(failures[i].build())};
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
        return patient ? &each : nullptr;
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

  // A sentence, unless it fails alike each time.
  std::optional<std::string> Unsteadiness(const Frame& frame, const Outcome& first) const {
    int alike = first.ShowsProblem() ? 1 : 0;
    for (int i = 1; i < kSteadyReplays; ++i) {
      const Outcome again = Try(frame, device());
      alike += again.ShowsProblem() &&
                       (!first.ShowsProblem() || FailsAlike(first, again, Likeness::kAnyPlane))
                   ? 1
                   : 0;
    }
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
    if (auto remark = Unsteadiness(frame, outcome)) return *remark;
    const Reduction smallest =
        SmallestOf(frame, outcome, laboratory_, (limit_ * kToReduce).count());
    if (Unsteadiness(smallest.frame, smallest.outcome))
      return "Its reduced frame does not fail each time, so the device is flaky or its earlier "
             "frames matter";

    for (const Known& known : known_) {
      Suspect reduced{suspect.source, 0, smallest.frame};
      if (!AccountsFor(known.claim, reduced)) continue;
      suspect.bug = known.bug;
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
    const auto same = std::ranges::find_if(
        known_, [&](const Known& known) { return AreOneBug(known.claim, *claim); });
    suspect.bug = same == known_.end() ? result_.bugs.size() : same->bug;
    if (same == known_.end()) {
      Bug& bug = result_.bugs.emplace_back(claim->bug);
      bug.cases = {suspect.source->name};
      bug.size = size;
      result_.smallest.push_back(smallest.frame);
    }
    Group(known_.emplace_back(Known{std::move(*claim), *suspect.bug}));
    return "";
  }

  void Group(const Known& known) {
    const Seconds end = Now() + limit_ * kToGroup;
    // The threads take the suspects in order, so that the cheap ones are reached in time.
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(std::size_t{0}, suspects_.size(), [&](std::size_t) {
      Suspect& each = suspects_[next++];
      laboratory_.Check();
      if (each.bug) return;
      if (Now() > end) {
        each.holds_a_trigger = true;  // For all we know.
      } else if (AccountsFor(known.claim, each)) {
        each.bug = known.bug;
      }
    });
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
      if (verdict == Verdict::kPass ||
          (verdict == Verdict::kWarn && !suspect.source->tests_cracks)) {
        healed = true;
      } else if (verdict == Verdict::kWarn || IsDeviceFailure(verdict)) {
        suspect.cured = std::move(cured);
        return false;
      }
    }
    return healed;
  }

  Laboratory laboratory_;
  Seconds limit_;
  std::vector<Suspect> suspects_;  // The cheapest first.
  std::deque<Known> known_;
  Seconds in_vain_{};
  Diagnosis result_;
};

}  // namespace

Diagnosis Diagnose(std::span<const Case> failures, const DeviceUnderTest& device, double seconds) {
  return Diagnoser(device, seconds).Run(failures);
}

}  // namespace gnomon
