#include "conformance/tools/diagnosis/experiments.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <utility>

#include "conformance/cases/faults/rewriter.h"
#include "conformance/run/discards.h"

namespace gnomon {
namespace {

// Of the changes that are harmless in all steps together, so many are also tried in each alone.
constexpr std::size_t kHarmlessTriedAlone = 3;

std::vector<std::size_t> StepsOf(const Knob& knob, const Script& script) {
  if (knob.scope == Knob::Scope::kFrame) return {0};
  std::vector<std::size_t> steps;
  for (std::size_t at = 0; at < script.steps.size(); ++at) {
    if (knob.read(script, at)) steps.push_back(at);
  }
  return steps;
}

Readings ReadingsOf(const Script& script) {
  Readings readings;
  for (const Knob& knob : Knobs()) {
    for (std::size_t at = 0; at < (knob.scope == Knob::Scope::kFrame ? 1 : script.steps.size());
         ++at) {
      if (Reading value = knob.read(script, at)) readings[{&knob, at}] = std::move(*value);
    }
  }
  return readings;
}

void AddAtEachStep(const Variation& together, std::vector<Variation>& variations) {
  for (const std::size_t at : together.steps)
    variations.push_back({together.knob, together.change, {at}});
}

}  // namespace

Experiments::Experiments(const Laboratory& laboratory, Script smallest, Outcome outcome)
    : laboratory_(laboratory), outcome_(std::move(outcome)), readings_(ReadingsOf(smallest)) {
  Frame frame = FrameOf(smallest);
  all_.push_back({.script = std::move(smallest),
                  .frame = std::move(frame),
                  .result = Experiment::Result::kFails,
                  .actual = outcome_.actual});
}

// Most fields matter in no step, which one frame can show for all steps.
void Experiments::VaryEachKnob(bool sparingly) {
  constexpr std::size_t kSparingStride = 16;
  std::size_t of_usual = 0;
  std::vector<Variation> variations;
  for (const Knob& knob : Knobs()) {
    const std::vector<std::size_t> steps = StepsOf(knob, smallest());
    const bool usual = std::ranges::all_of(
        steps, [&](std::size_t at) { return readings_.at({&knob, at}) == knob.usual; });
    if (steps.empty()) continue;
    for (const KnobChange& change : knob.changes) {
      if (usual && sparingly && ++of_usual % kSparingStride != 0) continue;
      if (usual && knob.scope == Knob::Scope::kState) {
        variations.push_back({&knob, &change, steps});
      } else {
        AddAtEachStep({&knob, &change, steps}, variations);
      }
    }
  }
  std::vector<Variation> apart;
  std::size_t harmless = 0;
  for (const Experiment* each : RunEach(variations)) {
    const Variation& together = each->variations.front();
    if (together.steps.size() == 1 || each->result == Experiment::Result::kInconclusive) continue;
    if (each->result == Experiment::Result::kPasses || harmless++ < kHarmlessTriedAlone)
      AddAtEachStep(together, apart);
  }
  RunEach(apart);
}

std::optional<Experiment> Experiments::Prepare(std::vector<Variation> variations) const {
  laboratory_.Check();
  // An edit of the whole frame reads the script anew, and forgets which steps were taken out.
  std::ranges::stable_partition(
      variations, [](const Variation& each) { return each.knob->scope == Knob::Scope::kFrame; });
  Experiment experiment{std::move(variations), smallest()};
  for (const auto& [knob, change, steps] : experiment.variations) {
    for (const std::size_t at : steps) {
      if (knob->read(experiment.script, at)) change->edit(experiment.script, at);
    }
  }
  const Frame& frame = experiment.frame = FrameOf(experiment.script);
  const DeviceProfile& profile = laboratory_.profile();
  if (WasTried(frame) || !IsValid(frame) || CapturesIn(frame).empty() ||
      WhyUnsupported(frame, profile) || RestsOnDiscards(frame, profile))
    return std::nullopt;
  experiment.differences = ReadingsOf(experiment.script);
  std::erase_if(experiment.differences, [&](const auto& each) {
    const auto before = readings_.find(each.first);
    return before == readings_.end() || before->second == each.second;
  });
  return experiment;
}

std::vector<const Experiment*> Experiments::Run(std::vector<Experiment> experiments) {
  const auto first = std::ssize(all_);
  std::vector<const Experiment*> added;
  for (Experiment& each : experiments) {
    if (!WasTried(each.frame)) added.push_back(&all_.emplace_back(std::move(each)));
  }
  tbb::parallel_for_each(all_.begin() + first, all_.end(), [&](Experiment& each) {
    Outcome outcome = Try(each.frame, laboratory_.device());
    if (FailsAlike(outcome_, outcome, Likeness::kAnyPlane)) {
      each.result = Experiment::Result::kFails;
      each.actual = std::move(outcome.actual);
    } else if (outcome.verdict == Verdict::kPass) {
      each.result = Experiment::Result::kPasses;
      each.examiner.emplace(each.frame, laboratory_.profile());
    }
  });
  return added;
}

void Experiments::SetAside(const Experiment& experiment) {
  std::ranges::find(all_, experiment.frame, &Experiment::frame)->result =
      Experiment::Result::kInconclusive;
}

bool Experiments::WasTried(const Frame& frame) const {
  return std::ranges::find(all_, frame, &Experiment::frame) != all_.end();
}

std::vector<const Experiment*> Experiments::RunEach(const std::vector<Variation>& variations) {
  std::vector<std::optional<Experiment>> prepared(variations.size());
  tbb::parallel_for(std::size_t{0}, variations.size(),
                    [&](std::size_t i) { prepared[i] = Prepare({variations[i]}); });
  std::vector<Experiment> experiments;
  for (std::optional<Experiment>& each : prepared) {
    if (each) experiments.push_back(std::move(*each));
  }
  return Run(std::move(experiments));
}

}  // namespace gnomon
