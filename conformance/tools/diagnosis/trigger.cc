#include "conformance/tools/diagnosis/trigger.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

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

std::string ConditionsText(const std::vector<Condition>& conditions) {
  std::vector<std::string> texts(conditions.size());
  std::ranges::transform(conditions, texts.begin(), &Condition::Text);
  return Listed(texts, "and");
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
  if (healing.empty() && failing.size() > 1) return knob->name + "!=" + knob->usual;
  const bool by_exception = !healing.empty() && healing.size() < failing.size();
  return fmt::format("{}{}{}", knob->name, by_exception ? "!=" : "=",
                     Alternatives(by_exception ? healing : failing));
}

std::optional<std::string> Condition::Threshold() const {
  if (knob->form != Knob::Form::kAmount || healing.empty()) return std::nullopt;
  const auto text = [](const char* relation, int last, int beyond) {
    return fmt::format("{}{}{}", relation, last,
                       std::abs(last - beyond) > 1 ? fmt::format(" (not {})", beyond) : "");
  };
  const auto [least, most] = Extremes(failing);
  const auto [above, below] = Extremes(healing);
  if (below < least) return text(">=", least, below);
  // The reduction has tried what is smaller, so one value alone is no evidence of a limit.
  if (above > most && least < most) return text("<=", most, above);
  return std::nullopt;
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
  return FrameOf(script);
}

std::string Trigger::Text() const {
  std::string text = of_frame.empty() ? "" : fmt::format("with {}, ", ConditionsText(of_frame));
  if (stages.empty()) return text + "any capture";
  for (const Stage& stage : stages) {
    if (&stage != stages.data()) text += stage.in_order ? "; then " : "; and, before or after it, ";
    if (stages.size() > 1) text += NameOfStep(stage.step) + " ";
    text +=
        stage.noun + (stage.conditions.empty() ? "" : " with " + ConditionsText(stage.conditions));
  }
  return text;
}

std::string Trigger::NameOfStep(std::size_t step) const {
  if (stages.size() == 1) return "it";
  return fmt::format("({})", 1 + std::ranges::find(stages, step, &Stage::step) - stages.begin());
}

}  // namespace gnomon
