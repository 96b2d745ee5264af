#include "conformance/cases/faults/mutants.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "conformance/cases/faults/rewriter.h"
#include "reference/base/enum_format.h"

namespace gnomon {
namespace {

constexpr auto kWrongBehaviours =
    Names("is ignored", "is stuck at its first value", "is applied one draw late",
          "is taken from the other face", "is reset by a clear", "is reset by a pass break");

bool Applies(const Mutant& mutant) {
  if (mutant.mutation == Mutation::kOtherFace && !OnOtherFace(mutant.field)) return false;
  if (mutant.condition == nullptr) return true;
  // Only fields with several test values are paired with the others.
  const Field other = mutant.condition->field;
  return SettingsOf(mutant.field).size() > 1 && SettingsOf(other).size() > 1 &&
         other != mutant.field && !mutant.condition->hides[mutant.field];
}

Frame Mutated(const Frame& frame, const Mutant& mutant) {
  WrongStates wrong;
  return Rewriter::Rewrite(frame, [&](Rewriter& r, const Command& command) {
    wrong.Take(command);
    const auto* draw = std::get_if<Draw>(&command);
    const Setting* condition = mutant.condition;
    if (draw == nullptr ||
        (condition && Differences(r.asked(), condition->holder)[condition->field])) {
      r.Add(command);
      return;
    }
    State state = r.asked();
    CopyField(mutant.field, wrong.Under(mutant.mutation), state);
    // One end of a range must not pass the other.
    state.depth.range_max = std::max(state.depth.range_min, state.depth.range_max);
    state.depth.bounds_max = std::max(state.depth.bounds_min, state.depth.bounds_max);
    // An output is a constant or fetched, not both.
    if (OutputsFetched(state, Plane::kDepth)) state.depth_output.reset();
    if (OutputsFetched(state, Plane::kStencil)) state.stencil_output.reset();
    r.Add(state, *draw);
  });
}

// The settings of a draw, and the fields that each mutation would alter in it.
struct DrawAtRisk {
  SettingSet settings{};
  std::array<FieldSet, kMutationCount> altered{};
};

std::vector<DrawAtRisk> DrawsAtRisk(const Frame& frame) {
  std::vector<DrawAtRisk> draws;
  WrongStates wrong;
  for (const Command& command : frame.commands) {
    wrong.Take(command);
    if (!std::holds_alternative<Draw>(command)) continue;
    DrawAtRisk& draw = draws.emplace_back(DrawAtRisk{SettingsIn(wrong.asked())});
    for (std::size_t i = 0; i < kMutationCount; ++i)
      draw.altered[i] = Differences(wrong.asked(), wrong.Under(static_cast<Mutation>(i)));
  }
  return draws;
}

}  // namespace

std::vector<Mutant> Mutants() {
  std::vector<Mutant> mutants;
  for (const Field field : kFields) {
    for (const Mutation mutation : ValuesOf<Mutation>()) {
      if (!Applies({mutation, field})) continue;
      mutants.push_back({mutation, field});
      for (const Setting& condition : Settings()) {
        if (Applies({mutation, field, &condition}))
          mutants.push_back({mutation, field, &condition});
      }
    }
  }
  return mutants;
}

Fault FaultOf(const Mutant& mutant) {
  const std::string_view field = FieldName(mutant.field);
  Fault fault{fmt::format("{}:{}", mutant.mutation, field),
              fmt::format("The state {} {}", field,
                          kWrongBehaviours[static_cast<std::size_t>(mutant.mutation)]),
              [mutant](const Frame& frame) { return Mutated(frame, mutant); }};
  if (mutant.condition) {
    fault.name += "@" + mutant.condition->text;
    fault.description += " when " + mutant.condition->text;
  }
  return fault;
}

std::optional<Mutant> MutantNamed(std::string_view name) {
  const std::size_t colon = name.find(':');
  const std::size_t at = name.find('@');
  const std::optional<Mutation> mutation = FromName<Mutation>(name.substr(0, colon));
  const std::optional<Field> field =
      FieldNamed(name.substr(0, at).substr(colon < at ? colon + 1 : 0));
  if (!mutation || !field) return std::nullopt;
  Mutant mutant{*mutation, *field};
  if (at != std::string_view::npos) {
    const auto condition = std::ranges::find(Settings(), name.substr(at + 1), &Setting::text);
    if (condition == Settings().end()) return std::nullopt;
    mutant.condition = &*condition;
  }
  return Applies(mutant) ? std::optional(mutant) : std::nullopt;
}

void WrongStates::Take(const Command& command) {
  using enum Mutation;
  if (const auto* set = std::get_if<SetState>(&command)) {
    // A driver sends only what changed, so what was reset stays so until then.
    ForEachField(
        [](const char* /*name*/, const auto& now, const auto& before, auto&... held) {
          if (now != before) ((held = now), ...);
        },
        set->state, asked_, Wrong(kResetByClear), Wrong(kResetByBreak));
    Wrong(kOtherFace) = asked_ = set->state;
    std::swap(Wrong(kOtherFace).stencil.front, Wrong(kOtherFace).stencil.back);
  } else if (std::holds_alternative<Clear>(command)) {
    Wrong(kResetByClear) = {};
  } else if (std::holds_alternative<BreakPass>(command) ||
             std::holds_alternative<BeginPass>(command) ||
             std::holds_alternative<EndPass>(command)) {
    Wrong(kResetByBreak) = {};
  } else if (std::holds_alternative<Draw>(command)) {
    if (!last_drawn_) Wrong(kStuck) = asked_;
    Wrong(kLate) = std::exchange(last_drawn_, asked_).value_or(State{});
  }
}

Exposure::Exposure(const Frame& frame) {
  for (const auto& [settings, altered] : DrawsAtRisk(frame)) {
    const FieldSet hidden = HiddenBy(settings);
    for (std::size_t i = 0; i < kMutationCount; ++i) {
      for (const Field field : kFields) {
        if (altered[i][field] && !hidden[field]) under_[i][field] |= settings;
      }
    }
  }
}

std::vector<std::size_t> FirstAlike(const Frame& frame, std::span<const Mutant> mutants) {
  const std::vector<DrawAtRisk> draws = DrawsAtRisk(frame);
  std::map<std::tuple<Mutation, Field, std::vector<std::size_t>>, std::size_t> first;
  std::vector<std::size_t> places;
  for (const auto& [mutation, field, condition] : mutants) {
    std::vector<std::size_t> hit;
    for (std::size_t i = 0; i < draws.size(); ++i) {
      if (draws[i].altered[static_cast<std::size_t>(mutation)][field] &&
          (condition == nullptr || draws[i].settings[condition->index])) {
        hit.push_back(i);
      }
    }
    places.push_back(first.try_emplace({mutation, field, hit}, places.size()).first->second);
  }
  return places;
}

}  // namespace gnomon
