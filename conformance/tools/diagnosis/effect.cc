#include "conformance/tools/diagnosis/effect.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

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
    // A value of no special meaning may fit by chance, and a test that is off hides much.
    const bool meant =
        value == knob.usual || !change.relation.empty() || knob.form == Knob::Form::kPhrase;
    const std::size_t doubt = (meant ? 0 : 1) + (knob.name.ends_with(".test") ? 1 : 0) +
                              (change.relation.empty() ? 0 : 1);
    effects.push_back({.step = at,
                       .knob = &knob,
                       .edit = change.edit,
                       .cure = change.relation.empty() ? change.edit : knob.changes.front().edit,
                       .format = SentenceFormat(knob, change, value),
                       .doubt = doubt});
  }
}

// A driver may keep a whole block of state, or a whole clear, from further back.
void AddRepeats(const Script& script, std::size_t at, std::vector<Effect>& effects) {
  using Copy = void (*)(const Step& from, Step& to);
  const auto add = [&](std::size_t from, const char* format, Copy copy) {
    const StepEdit edit = [from, copy](Script& edited, std::size_t place) {
      const Step& source = edited.steps[from];
      if (!source.absent && source.command.index() == edited.steps[place].command.index())
        copy(source, edited.steps[place]);
    };
    effects.push_back(
        {.step = at, .knob = &PresenceKnob(), .edit = edit, .format = format, .source = from});
  };
  for (std::size_t from = at; from-- > 0;) {
    if (CommandAs<Clear>(script.steps[at]) != nullptr)
      add(from, "{} repeats {}", [](const Step& old, Step& to) { to.command = old.command; });
    if (CommandAs<Draw>(script.steps[at]) == nullptr) continue;
    add(from, "{} gets the front faces' stencil state of {}",
        [](const Step& old, Step& to) { to.state->stencil.front = old.state->stencil.front; });
    add(from, "{} gets the back faces' stencil state of {}", [](const Step& old, Step& to) {
      const StencilState& stencil = old.state->stencil;
      to.state->stencil.back = stencil.two_sided ? stencil.back : stencil.front;
    });
    add(from, "{} gets the stencil state of {}",
        [](const Step& old, Step& to) { to.state->stencil = old.state->stencil; });
    add(from, "{} gets the depth state of {}",
        [](const Step& old, Step& to) { to.state->depth = old.state->depth; });
  }
}

// A plane takes the first wrong value, wherever the step reaches.
void AddSpoiling(const Script& script, std::size_t at, const Outcome& outcome,
                 const DeviceProfile& profile, std::vector<Effect>& effects) {
  if (CommandAs<Capture>(script.steps[at]) != nullptr) return;
  const Frame frame = FrameOf(script);
  for (const Finding& wrong : outcome.findings) {
    const CapturedPlanes& actual = outcome.actual[wrong.capture];
    Clear values;
    if (wrong.plane == Plane::kStencil) values.stencil = actual.stencil.at(wrong.x, wrong.y);
    if (wrong.plane == Plane::kDepth) {
      const DepthFormat format = DepthFormatOf(frame, *CapturesIn(frame)[wrong.capture], profile);
      values.depth = static_cast<float>(DepthValue(actual.depth.at(wrong.x, wrong.y), format));
    }
    if (wrong.plane == Plane::kColor) continue;
    const StepEdit edit = [values](Script& edited, std::size_t place) {
      Step& step = edited.steps[place];
      step.spoils = values;
      if (const auto* clear = CommandAs<Clear>(step)) step.spoils->rect = clear->rect;
    };
    effects.push_back({.step = at,
                       .knob = &PresenceKnob(),
                       .edit = edit,
                       .format = fmt::format("after {{}}, the {} is {}", wrong.plane, wrong.actual),
                       .doubt = 2 * (script.steps.size() - at - 1)});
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

std::vector<Effect> EffectsFor(const Script& script, const Outcome& outcome,
                               const DeviceProfile& profile) {
  std::vector<Effect> effects;
  for (const Fault& fault : ListedFaults()) effects.push_back({.fault = &fault});
  constexpr std::size_t kDoubtOfAnOpeningClear = 8;  // It would show without the draw.
  bool drawn_later = false;
  // The last step is the likeliest to go wrong, and the others to prepare for it.
  for (std::size_t at = script.steps.size(); at-- > 0;) {
    const std::size_t first = effects.size();
    AddLosses(script, at, effects);
    for (const Knob& knob : Knobs()) AddChanges(script, at, knob, effects);
    AddRepeats(script, at, effects);
    AddSpoiling(script, at, outcome, profile, effects);
    if (CommandAs<Clear>(script.steps[at]) != nullptr && drawn_later) {
      for (Effect& effect : std::span(effects).subspan(first))
        effect.doubt += kDoubtOfAnOpeningClear;
    }
    drawn_later |= CommandAs<Draw>(script.steps[at]) != nullptr;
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
