#include "conformance/tools/diagnosis/effect.h"

#include <fmt/format.h>

#include <algorithm>

#include "conformance/cases/faults/rewriter.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

std::string SentenceFormat(const Knob& knob, const KnobChange& change, const std::string& value) {
  if (knob.form == Knob::Form::kPhrase) return fmt::format("{{}} acts as one with {}", value);
  return fmt::format("in {{}}, {} {}", knob.name,
                     change.relation.empty() ? "acts as " + value : change.relation);
}

void AddLosses(const Script& script, std::size_t at, std::vector<Effect>& effects) {
  const Knob& presence = PresenceKnob();
  const StepEdit& remove = presence.changes.front().edit;
  const Step& step = script.steps[at];
  if (CommandAs<Capture>(step) != nullptr) return;
  effects.push_back(
      {.step = at, .knob = &presence, .edit = remove, .cure = remove, .format = "{} is lost"});
  if (CommandAs<Draw>(step) == nullptr) return;
  const auto lose_last = [](Script& edited, std::size_t place) {
    Step& draw = edited.steps[place];
    if (draw.corners.empty()) return;
    draw.corners.resize(draw.corners.size() - 3);
    std::get<Draw>(draw.command).count -= 3;
  };
  effects.push_back({.step = at,
                     .knob = &presence,
                     .edit = lose_last,
                     .cure = remove,
                     .format = "{} loses its last triangle"});
}

void AddChanges(const Script& script, std::size_t at, const Knob& knob,
                std::vector<Effect>& effects) {
  if (!knob.may_be_effect || !knob.read(script, at)) return;
  for (const KnobChange& change : knob.changes) {
    Script edited = script;
    change.edit(edited, at);
    const std::string value = knob.read(edited, at).value_or("");
    const bool meant =
        value == knob.usual || !change.relation.empty() || knob.form == Knob::Form::kPhrase;
    effects.push_back({.step = at,
                       .knob = &knob,
                       .edit = change.edit,
                       .cure = change.relation.empty() ? change.edit : knob.changes.front().edit,
                       .format = SentenceFormat(knob, change, value),
                       .arbitrary = !meant});
  }
}

// Whether many pixels differ by more than any rounding. It saves time, and judges nothing.
bool DifferGrossly(const Captures& drawn, const Captures& actual) {
  std::size_t differing = 0;
  std::size_t all = 0;
  const auto add = [&](const auto& ours, const auto& theirs, const auto& differ) {
    all += theirs.pixels.size();
    for (std::size_t i = 0; i < theirs.pixels.size(); ++i)
      differing += differ(ours.pixels[i], theirs.pixels[i]) ? 1 : 0;
  };
  for (std::size_t i = 0; i < actual.size(); ++i) {
    add(drawn[i].stencil, actual[i].stencil, std::not_equal_to{});
    add(drawn[i].color, actual[i].color, [](const Rgba8& a, const Rgba8& b) {
      return !std::ranges::equal(a, b, [](int x, int y) { return std::abs(x - y) <= 8; });
    });
  }
  return 4 * differing > all;
}

}  // namespace

std::optional<Frame> Effect::On(const Script& script) const {
  const Frame frame = FrameOf(script);
  Frame faulty;
  if (fault != nullptr) {
    faulty = fault->rewrite(frame);
  } else {
    if (script.steps[step].absent || !knob->read(script, step)) return std::nullopt;
    Script edited = script;
    edit(edited, step);
    faulty = FrameOf(edited);
  }
  if (faulty == frame || !IsValid(faulty)) return std::nullopt;
  return faulty;
}

std::vector<Effect> EffectsFor(const Script& script) {
  std::vector<Effect> effects;
  for (const Fault& fault : ListedFaults()) effects.push_back({.fault = &fault});
  // The last step is the likeliest to go wrong, and the others to prepare for it.
  for (std::size_t at = script.steps.size(); at-- > 0;) {
    AddLosses(script, at, effects);
    for (const Knob& knob : Knobs()) AddChanges(script, at, knob, effects);
  }
  return effects;
}

Captures Predicted(const Frame& frame, const DeviceProfile& profile) {
  Captures captures = Rasterize(frame, OptionsLike(profile));
  if (profile.capabilities.contains(Capability::kDepthReadback)) return captures;
  for (CapturedPlanes& planes : captures) planes.depth = {};
  return captures;
}

bool Reproduces(const Frame& faulty, const DeviceProfile& profile, const Captures& actual) {
  const Captures predicted = Predicted(faulty, profile);
  return predicted == actual ||
         (!DifferGrossly(predicted, actual) && !Judge(faulty, profile, actual).Fails());
}

}  // namespace gnomon
