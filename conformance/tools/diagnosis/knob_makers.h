// Makes the knobs of a command's or a state's members.
#pragma once

#include <initializer_list>
#include <type_traits>
#include <utility>

#include "conformance/cases/settings/value_text.h"
#include "conformance/tools/diagnosis/knobs.h"

namespace gnomon {

// `find` gives the member's address in a step, or null. The first value is the usual one.
template <class Find, class Value>
Knob ValueKnob(const std::string& name, Find find, std::initializer_list<Value> values) {
  Knob knob{.name = name,
            .form = Knob::Form::kValue,
            .usual = TextOf(*values.begin()),
            .may_be_effect = true};
  knob.read = [find](const Script& script, std::size_t at) -> Reading {
    const auto* member = find(script.steps[at]);
    return member == nullptr ? Reading() : TextOf(*member);
  };
  for (const Value& value : values) {
    knob.changes.push_back({[find, value](Script& script, std::size_t at) {
      auto* member = find(script.steps[at]);
      *member = static_cast<std::remove_reference_t<decltype(*member)>>(value);
    }});
  }
  return knob;
}

// A knob of two values, for each command of a kind. `set` may leave the command as it is.
template <class Kind>
Knob SwitchKnob(const std::string& on, const std::string& off,
                const std::function<bool(const Kind&)>& is_on,
                const std::function<void(Kind&, bool on, const Step&)>& set) {
  Knob knob{.name = on, .usual = off, .may_be_effect = true};
  knob.read = [=](const Script& script, std::size_t at) -> Reading {
    const Kind* command = CommandAs<Kind>(script.steps[at]);
    if (command == nullptr) return std::nullopt;
    return is_on(*command) ? on : off;
  };
  for (const bool wanted : {false, true}) {
    knob.changes.push_back({[=](Script& script, std::size_t at) {
      Step& step = script.steps[at];
      Kind& command = std::get<Kind>(step.command);
      if (is_on(command) != wanted) set(command, wanted, step);
    }});
  }
  return knob;
}

// For ValueKnob: a member of each command of a kind.
template <class Kind, class Member>
auto MemberOf(Member Kind::* member) {
  return [member](auto& step) {
    auto* command = step.absent ? nullptr : std::get_if<Kind>(&step.command);
    return command == nullptr ? nullptr : &(command->*member);
  };
}

// A member of what `find` gives, if that optional is there.
template <class Find, class Member>
auto Within(Find find, Member member) {
  return [=](auto& step) {
    auto* outer = find(step);
    return outer == nullptr || !*outer ? nullptr : &(**outer.*member);
  };
}

inline Knob Incidental(Knob knob) {
  knob.incidental = true;
  return knob;
}

inline Rect MiddleOf(const Rect& bounds) {
  return {bounds.width / 8, bounds.height / 8, bounds.width - bounds.width / 4,
          bounds.height - bounds.height / 4};
}

}  // namespace gnomon
