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
#include "conformance/tools/triage/bug_report.h"
#include "conformance/tools/triage/frame_edits.h"
#include "conformance/tools/triage/reduction.h"

namespace gnomon {
namespace {

using Moment = Laboratory::Clock::time_point;

// These bound the time that one bug takes, and can only make the diagnosis say less.
constexpr std::chrono::seconds kToReduce{6};
constexpr std::chrono::seconds kToGroup{5};
constexpr std::chrono::seconds kInVain{2};  // For each bug, of reductions that lead to no new one.

constexpr int kSteadyReplays = 3;

Moment Now() { return Laboratory::Clock::now(); }

struct Suspect {
  const Case* source = nullptr;
  std::size_t cost = 0;
  std::optional<Frame> cured{};  // Without a known bug's trigger, and failing still.
  std::optional<std::size_t> bug{};
  bool holds_a_trigger = false;

  Frame frame() const { return cured ? *cured : source->build(); }
};

// A fault can show in a plane that the case does not look at, and then needs less state to show.
Frame WithAllPlanes(Frame frame) {
  ForEach<Capture>(frame, [&](Capture& capture) {
    if (capture.direct || capture.way != Readback::kUsual) return;
    capture.planes =
        capture.from ? SurfaceOf(frame, capture.from->surface).planes() : frame.target.planes();
  });
  return frame;
}

// The same claim, reached from another frame, has other values but the same knobs.
bool AreOneBug(const Claim& a, const Claim& b) {
  if (a.fault != nullptr || b.fault != nullptr) return a.fault == b.fault;
  const auto knobs = [](const Trigger& trigger) {
    std::set<const Knob*> all;
    for (const Condition& each : trigger.of_frame) all.insert(each.knob);
    for (const Stage& stage : trigger.stages) {
      for (const Condition& each : stage.conditions) all.insert(each.knob);
    }
    return all;
  };
  return a.trigger.Text() == b.trigger.Text() ||
         (!a.bug.effect.empty() && a.bug.effect == b.bug.effect &&
          knobs(a.trigger) == knobs(b.trigger));
}

class Diagnoser {
 public:
  Diagnoser(const DeviceUnderTest& device, double limit) : laboratory_(device, limit) {}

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
    const bool patient = in_vain_ < kInVain * (std::ssize(result_.bugs) + 1);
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
    const Moment start = Now();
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

  Reduction Smallest(Frame frame, Outcome outcome) const {
    const Moment end = Now() + kToReduce;
    const auto reduce = [&](Frame from, Outcome its) {
      return Reduce(
          std::move(from), std::move(its), device(), [&](const Reduction&) { return Now() < end; },
          Likeness::kAnyPlane);
    };
    Reduction best = reduce(std::move(frame), std::move(outcome));
    if (best.outcome.DriverFailed()) return best;
    Frame wide = WithAllPlanes(best.frame);
    if (wide == best.frame || !IsValid(wide)) return best;
    Outcome its = Try(wide, device());
    return FailsAlike(best.outcome, its, Likeness::kAnyPlane)
               ? reduce(std::move(wide), std::move(its))
               : best;
  }

  // Returns why it has none, if so.
  std::string FindBugOf(Suspect& suspect) {
    const Frame frame = suspect.frame();
    const Outcome outcome = Try(frame, device());
    if (outcome.verdict == Verdict::kTimeout) return "The driver hung on it in the diagnosis";
    if (auto remark = Unsteadiness(frame, outcome)) return *remark;
    const Reduction smallest = Smallest(frame, outcome);
    if (Unsteadiness(smallest.frame, smallest.outcome))
      return "Its reduced frame does not fail each time, so the device is flaky or its earlier "
             "frames matter";

    for (const Known& known : known_) {
      Suspect reduced{suspect.source, 0, smallest.frame};
      if (!AccountsFor(known.claim, reduced)) continue;
      suspect.bug = known.bug;
      return "";
    }
    std::optional<Claim> claim = Investigate(smallest.frame, smallest.outcome, laboratory_);
    if (!claim)
      return "No trigger held up in tests on the device. It reduces to " + SizeText(smallest.frame);
    const auto same = std::ranges::find_if(
        known_, [&](const Known& known) { return AreOneBug(known.claim, *claim); });
    suspect.bug = same == known_.end() ? result_.bugs.size() : same->bug;
    if (same == known_.end()) {
      Bug& bug = result_.bugs.emplace_back(claim->bug);
      bug.cases = {suspect.source->name};
      bug.size = SizeText(smallest.frame);
      result_.smallest.push_back(smallest.frame);
    }
    Group(known_.emplace_back(Known{std::move(*claim), *suspect.bug}));
    return "";
  }

  void Group(const Known& known) {
    const Moment end = Now() + kToGroup;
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
    if (claim.fault != nullptr) {
      const Frame faulty = claim.fault->rewrite(frame);
      if (faulty == frame) return false;
      suspect.holds_a_trigger = true;
      const DriverReply reply = Replay(frame, device());
      return !reply.failure && Reproduces(faulty, laboratory_.profile(), reply.captures) &&
             !Reproduces(frame, laboratory_.profile(), reply.captures);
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
  std::vector<Suspect> suspects_;  // The cheapest first.
  std::deque<Known> known_;
  Laboratory::Clock::duration in_vain_{};
  Diagnosis result_;
};

}  // namespace

Diagnosis Diagnose(std::span<const Case> failures, const DeviceUnderTest& device, double seconds) {
  return Diagnoser(device, seconds).Run(failures);
}

}  // namespace gnomon
