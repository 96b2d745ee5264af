#include "conformance/tools/diagnosis/trigger.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "conformance/cases/faults/rewriter.h"
#include "conformance/tools/triage/frame_edits.h"

namespace gnomon {
namespace {

// "a", "a and b", "a, b and c".
std::string Listed(std::vector<std::string> items, std::string_view word) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  const std::string last = items.back();
  items.pop_back();
  return fmt::format("{} {} {}", fmt::join(items, ", "), word, last);
}

std::string Alternatives(const std::set<std::string>& values) {
  return fmt::to_string(fmt::join(values, "|"));
}

std::ranges::minmax_result<int> Extremes(const std::set<std::string>& numbers) {
  return std::ranges::minmax(
      numbers | std::views::transform([](const std::string& text) { return std::stoi(text); }));
}

// So few provisos read better among the other conditions.
constexpr std::size_t kMostProvisosInline = 2;

// What a frame has unless it asks for more. A clear's or a pass's own members are always its point.
bool IsProviso(const Condition& condition) {
  const Knob& knob = *condition.knob;
  return condition.failing.contains(knob.usual) &&
         (condition.failing.size() == 1 || knob.scope == Knob::Scope::kFrame) &&
         (knob.scope != Knob::Scope::kStep || !knob.may_be_effect);
}

bool SetsProvisosApart(const Trigger& trigger) {
  std::size_t count = std::ranges::count_if(trigger.of_frame, IsProviso);
  for (const Stage& stage : trigger.stages)
    count += std::ranges::count_if(stage.conditions, IsProviso);
  return count > kMostProvisosInline;
}

std::string ConditionsText(const std::vector<Condition>& conditions, bool but_provisos) {
  std::vector<std::string> texts;
  for (const Condition& each : conditions) {
    if (!but_provisos || !IsProviso(each)) texts.push_back(each.Text());
  }
  return texts.empty() ? "" : "with " + Listed(texts, "and");
}

bool AllMetAt(const std::vector<Condition>& conditions, const Script& script, std::size_t at) {
  return std::ranges::all_of(
      conditions, [&](const Condition& each) { return each.IsMetBy(each.knob->read(script, at)); });
}

}  // namespace

// A value that was never tried gets the benefit of the doubt, since the device is asked next.
bool Condition::IsMetBy(const Reading& value) const {
  if (!value) return healing.empty() || failing.contains(knob->usual);
  if (knob->exact) return failing.contains(*value);
  return healing.empty() ? *value != knob->usual : !healing.contains(*value);
}

std::string Condition::Text() const {
  if (knob->form == Knob::Form::kPhrase) return Listed({failing.begin(), failing.end()}, "or");
  if (const std::optional<std::string> threshold = Threshold()) return knob->name + *threshold;
  if (healing.empty() && failing.size() > 1 && knob->scope != Knob::Scope::kFrame)
    return knob->name + "!=" + knob->usual;
  const bool by_exception = !healing.empty() && healing.size() < failing.size();
  return fmt::format("{}{}{}", knob->name, by_exception ? "!=" : "=",
                     Alternatives(by_exception ? healing : failing));
}

std::optional<std::string> Condition::Threshold() const {
  if (knob->form != Knob::Form::kAmount || healing.empty()) return std::nullopt;
  const int least = Extremes(failing).min;
  const int below = Extremes(healing).max;
  if (below >= least) return std::nullopt;
  return fmt::format(">={}{}", least, below + 1 < least ? fmt::format(" (not {})", below) : "");
}

bool Stage::IsMetAt(const Script& script, std::size_t at) const {
  return PresenceKnob().read(script, at) == noun && AllMetAt(conditions, script, at);
}

bool Trigger::IsHeldBy(const Script& script) const {
  return AllMetAt(of_frame, script, 0) && std::ranges::all_of(stages, [&](const Stage& stage) {
           return std::ranges::any_of(std::views::iota(std::size_t{0}, script.steps.size()),
                                      [&](std::size_t at) { return stage.IsMetAt(script, at); });
         });
}

Frame Trigger::Cured(Script script, const Cure& cure) const {
  if (!cure.stage) {
    cure.edit(script, 0);
    return FrameOf(script);
  }
  // All are found first, as an edit may change what the next step reads as.
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < script.steps.size(); ++at) {
    if (stages[*cure.stage].IsMetAt(script, at) && cure.knob->read(script, at))
      places.push_back(at);
  }
  for (const std::size_t at : places) cure.edit(script, at);
  Frame cured = FrameOf(script);
  // A pass's area requires a scissor, which may be what was taken out.
  if (!IsValid(cured)) ForEach<BeginPass>(cured, [](BeginPass& pass) { pass.area.reset(); });
  return cured;
}

std::string Trigger::Text() const {
  const bool apart = SetsProvisosApart(*this);
  std::string text = ConditionsText(of_frame, apart);
  if (!text.empty()) text += ", ";
  if (stages.empty()) return text + "any capture";
  for (const Stage& stage : stages) {
    if (&stage != stages.data()) text += stage.in_order ? "; then " : "; and, before or after it, ";
    if (stages.size() > 1) text += NameOfStep(stage.step) + " ";
    const std::string conditions = ConditionsText(stage.conditions, apart);
    text += stage.noun + (conditions.empty() ? "" : " ") + conditions;
  }
  return text;
}

std::string Trigger::ProvisoText() const {
  if (!SetsProvisosApart(*this)) return "";
  // Each text, with the stages that have it.
  std::vector<std::pair<std::string, std::vector<std::string>>> provisos;
  for (const Condition& each : of_frame | std::views::filter(IsProviso))
    provisos.push_back({each.Text(), {}});
  for (const Stage& stage : stages) {
    for (const Condition& each : stage.conditions | std::views::filter(IsProviso)) {
      auto same = std::ranges::find(provisos, each.Text(),
                                    [](const auto& proviso) { return proviso.first; });
      if (same == provisos.end()) same = provisos.insert(same, {each.Text(), {}});
      if (stages.size() > 1) same->second.push_back(NameOfStep(stage.step));
    }
  }
  std::vector<std::string> parts;
  parts.reserve(provisos.size());
  for (const auto& [text, names] : provisos)
    parts.push_back(fmt::format("{}{}{}", text, names.empty() ? "" : " ", fmt::join(names, "")));
  return fmt::to_string(fmt::join(parts, "; "));
}

bool Trigger::IsBare() const {
  const auto says_more = [](const Condition& each) { return !each.knob->defining; };
  return of_frame.empty() &&
         (stages.empty() ||
          (stages.size() == 1 && std::ranges::none_of(stages.front().conditions, says_more)));
}

std::string Trigger::NameOfStep(std::size_t step) const {
  if (stages.size() == 1) return "it";
  return fmt::format("({})", 1 + std::ranges::find(stages, step, &Stage::step) - stages.begin());
}

}  // namespace gnomon
