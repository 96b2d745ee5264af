// The knobs of the state: one for each field, and some for how fields and draws relate.
#include <algorithm>
#include <ranges>

#include "conformance/cases/settings/settings.h"
#include "conformance/tools/diagnosis/knob_makers.h"

namespace gnomon {
namespace {

const State* StateAt(const Script& script, std::size_t at) {
  const Step& step = script.steps[at];
  return step.absent || !step.state ? nullptr : &*step.state;
}

// Null for the first draw.
const State* StateOfLastDraw(const Script& script, std::size_t at) {
  while (at-- > 0) {
    if (CommandAs<Draw>(script.steps[at]) != nullptr) return StateAt(script, at);
  }
  return nullptr;
}

KnobChange Changing(const std::function<void(State&, const Step&)>& change,
                    std::string relation = {}) {
  return {[change](Script& script, std::size_t at) {
            change(*script.steps[at].state, script.steps[at]);
          },
          std::move(relation)};
}

std::string ValueText(Field field, const State& state) {
  return FieldText(field, state).substr(FieldName(field).size() + 1);
}

// These say where the vertices lie, which is a knob of the geometry.
bool IsPlumbing(std::string_view name) {
  return name.starts_with("layout.") || name.ends_with("_buffer") || name.ends_with(".texture");
}

// A test value of these fits only a probe's frame.
bool HasOwnValues(std::string_view name) {
  return name == "matrix" || name == "viewport" || name == "scissor" || name == "scissor_test";
}

bool IsIncidental(std::string_view name) {
  return name == "color" || name == "matrix" || name == "light" || name == "scissor" ||
         name.ends_with(".reference") || name.starts_with("depth.bounds_m");
}

bool IsCommon(std::string_view name) {
  return name.ends_with(".test") || name.ends_with(".two_sided") ||
         name.find(".on_") != std::string_view::npos ||
         (name.ends_with(".compare") && name != "alpha.compare") || name == "cull" ||
         name == "shader";
}

// Values that a probe lacks.
std::vector<KnobChange> FurtherChanges(std::string_view name) {
  std::vector<KnobChange> changes;
  const auto add = [&](std::string_view of, const std::function<void(State&, const Step&)>& change,
                       std::string relation = {}) {
    if (name == of) changes.push_back(Changing(change, std::move(relation)));
  };
  add("viewport", [](State& state, const Step& step) { state.viewport = MiddleOf(step.bounds); });
  add("scissor", [](State& state, const Step& step) { state.scissor = MiddleOf(step.bounds); });
  add("scissor", [](State& state, const Step& step) { state.scissor = step.bounds; });
  add("scissor_test", [](State& state, const Step& step) {
    if (state.scissor.empty()) state.scissor = step.bounds;
    state.scissor_test = true;
  });
  add(
      "depth.bias_constant", [](State& state, const Step&) { state.depth.bias_constant *= 2; },
      "is doubled");
  add(
      "depth.bias_constant", [](State& state, const Step&) { state.depth.bias_constant /= 2; },
      "is halved");
  add(
      "depth.bias_constant", [](State& state, const Step&) { state.depth.bias_constant *= -1; },
      "is negated");
  add(
      "depth.bias_slope", [](State& state, const Step&) { state.depth.bias_slope *= 2; },
      "is doubled");
  add(
      "depth.bias_slope", [](State& state, const Step&) { state.depth.bias_slope /= 2; },
      "is halved");
  add(
      "depth.bias_slope", [](State& state, const Step&) { state.depth.bias_slope *= -1; },
      "is negated");
  add("alpha.compare", [](State& state, const Step&) { state.alpha.compare = Compare::kNever; });
  add("alpha_to_coverage", [](State& state, const Step&) { state.alpha_to_coverage = true; });
  for (const int mask : {0b0111, 0b1000})
    add("color_mask",
        [mask](State& state, const Step&) { state.color_mask = static_cast<ColorMask>(mask); });
  for (const auto& [side, face] :
       {std::pair("front", &StencilState::front), std::pair("back", &StencilState::back)}) {
    const std::string lead = fmt::format("stencil.{}.", side);
    const auto of_face = [face](auto member, unsigned value) {
      return [=](State& state, const Step&) { state.stencil.*face.*member = value; };
    };
    add(lead + "reference", of_face(&StencilFace::reference, 1));
    add(lead + "reference", of_face(&StencilFace::reference, 255));
    add(
        lead + "reference",
        [face](State& state, const Step&) { (state.stencil.*face).reference &= 0x7f; },
        "loses its top bit");
    add(lead + "read_mask", of_face(&StencilFace::read_mask, 0));
    add(lead + "read_mask", of_face(&StencilFace::read_mask, 0xf0));
    add(lead + "write_mask", of_face(&StencilFace::write_mask, 0));
    add(lead + "write_mask", of_face(&StencilFace::write_mask, 0x0f));
  }
  return changes;
}

Knob FieldKnob(Field field) {
  const std::string_view name = FieldName(field);
  Knob knob{.name = std::string(name),
            .form = Knob::Form::kValue,
            .scope = Knob::Scope::kState,
            .usual = ValueText(field, {}),
            .may_be_effect = true,
            .incidental = IsIncidental(name),
            .common = IsCommon(name)};
  knob.read = [field](const Script& script, std::size_t at) -> Reading {
    const State* state = StateAt(script, at);
    return state == nullptr ? Reading() : ValueText(field, *state);
  };
  const auto taking = [field](const State& from) {
    return Changing([field, from](State& state, const Step&) { CopyField(field, from, state); });
  };
  knob.changes.push_back(taking({}));
  if (OnOtherFace(field)) {
    knob.changes.push_back(Changing(
        [field](State& state, const Step&) {
          State turned = state;
          std::swap(turned.stencil.front, turned.stencil.back);
          CopyField(field, turned, state);
        },
        "is taken from the other face"));
  }
  knob.changes.push_back({[field](Script& script, std::size_t at) {
                            if (const State* last = StateOfLastDraw(script, at))
                              CopyField(field, *last, *script.steps[at].state);
                          },
                          "keeps the value that it had in the draw before"});
  std::ranges::move(FurtherChanges(name), std::back_inserter(knob.changes));
  if (HasOwnValues(name)) return knob;
  for (const Setting& setting : SettingsOf(field)) knob.changes.push_back(taking(setting.holder));
  return knob;
}

// Edits of the fields move it.
Knob RelationKnob(const char* on, const char* off, bool (*is_on)(const State&)) {
  return {.name = on, .usual = off, .read = [=](const Script& script, std::size_t at) -> Reading {
            const State* state = StateAt(script, at);
            if (state == nullptr) return std::nullopt;
            return is_on(*state) ? on : off;
          }};
}

// A driver that misses a change often takes it in with any other.
Knob ChangedFieldsKnob() {
  return {.name = "changed fields",
          .read = [](const Script& script, std::size_t at) -> Reading {
            const State* last = CommandAs<Draw>(script.steps[at]) == nullptr
                                    ? nullptr
                                    : StateOfLastDraw(script, at);
            if (last == nullptr) return std::nullopt;
            const FieldSet changed = Differences(*last, *script.steps[at].state);
            std::vector<std::string_view> names;
            for (const Field field : kFields) {
              const std::string_view name = FieldName(field);
              if (changed[field] && !IsPlumbing(name) && name != "color" && name != "matrix")
                names.push_back(name);
            }
            return fmt::format("no change of state since the draw before{}{}",
                               names.empty() ? "" : " but ", fmt::join(names, ", "));
          },
          .incidental = true,
          .exact = true};
}

std::vector<Knob> FetchKnobs() {
  const auto in = [](auto member) {
    return Within(
        [](auto& step) { return step.absent || !step.state ? nullptr : &step.state->fetch; },
        member);
  };
  using enum Swizzle;
  return {
      ValueKnob("fetch.plane", in(&Fetch::plane), {Plane::kColor, Plane::kDepth, Plane::kStencil}),
      ValueKnob("fetch.sample", in(&Fetch::sample), {0, 1, 3}),
      ValueKnob("fetch.dx", in(&Fetch::dx), {0, 1, -2}),
      ValueKnob("fetch.dy", in(&Fetch::dy), {0, 1, -2}),
      ValueKnob("fetch.swizzle", in(&Fetch::swizzle),
                {kNoSwizzle, std::array{kRed, kRed, kRed, kRed},
                 std::array{kZero, kRed, kZero, kAlpha}, std::array{kAlpha, kBlue, kGreen, kRed}}),
      ValueKnob("fetch.radius", in(&Fetch::radius), {0, 1}),
      ValueKnob("fetch.input_attachment", in(&Fetch::input_attachment), {false, true})};
}

// For a field whose value is either there or not.
Knob PhraseKnob(Field field, std::string (*phrase)(const State&)) {
  Knob knob = FieldKnob(field);
  knob.form = Knob::Form::kPhrase;
  knob.usual = phrase({});
  knob.read = [phrase](const Script& script, std::size_t at) {
    const State* state = StateAt(script, at);
    return state == nullptr ? Reading() : phrase(*state);
  };
  return knob;
}

Knob KnobOf(Field field) {
  if (FieldName(field) == "viewport")
    return PhraseKnob(field, [](const State& state) -> std::string {
      return state.viewport ? "a viewport of its own" : "the whole viewport";
    });
  if (FieldName(field) != "fetch") return FieldKnob(field);
  // Its other parts have knobs of their own.
  return PhraseKnob(field, [](const State& state) {
    return state.fetch ? fmt::format("a fetch as {}", state.fetch->use) : "no fetch";
  });
}

}  // namespace

std::vector<Knob> StateKnobs() {
  std::vector<Knob> knobs{
      RelationKnob("an empty or nearly empty depth range", "a depth range that is not nearly empty",
                   [](const State& state) {
                     return state.depth.range_max - state.depth.range_min < 0x1p-6F;
                   }),
      RelationKnob("stencil read and write masks that share no bit",
                   "stencil masks that share a bit", [](const State& state) {
                     return (state.stencil.front.read_mask & state.stencil.front.write_mask) == 0;
                   })};
  for (const Field field : kFields) {
    if (!IsPlumbing(FieldName(field))) knobs.push_back(KnobOf(field));
  }
  std::ranges::move(FetchKnobs(), std::back_inserter(knobs));
  knobs.push_back(ChangedFieldsKnob());
  return knobs;
}

}  // namespace gnomon
