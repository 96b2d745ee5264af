#include "conformance/tools/cli/grammar.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace gnomon {

Option Option::Short(std::string other_name) && {
  short_name = std::move(other_name);
  return std::move(*this);
}

Option Option::Offering(std::function<std::vector<std::string>()> list) && {
  known_values = std::move(list);
  return std::move(*this);
}

Option Option::Required() && {
  required = true;
  return std::move(*this);
}

Option Option::Needs(std::string other) && {
  needs.push_back(std::move(other));
  return std::move(*this);
}

Option Option::Excludes(std::string other) && {
  excludes.push_back(std::move(other));
  return std::move(*this);
}

std::vector<std::string> CommandsOf(const Subcommand& group) {
  std::vector<std::string> names(group.commands.size());
  std::ranges::transform(group.commands, names.begin(), &Subcommand::name);
  return names;
}

std::vector<std::string> FlagsOf(const Subcommand& command) {
  std::vector<std::string> flags{"--help"};
  for (const Fact& fact : command.facts) flags.push_back(fact.flag);
  for (const Option& option : command.options) {
    if (option.name.starts_with('-')) flags.push_back(option.name);
  }
  return flags;
}

Options Joined(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

Option FlagOption(std::string name, bool& value, std::string description) {
  return {.name = std::move(name),
          .description = std::move(description),
          .values = Option::Values::kNone,
          .read = [&value](const std::string& /*text*/) { value = true; }};
}

Option TextOption(std::string name, std::string& value, std::string type, std::string description) {
  return {.name = std::move(name),
          .type = std::move(type),
          .description = std::move(description),
          .by_default = value,
          .read = [&value](const std::string& text) { value = text; }};
}

Option ListOption(std::string name, std::vector<std::string>& value, std::string type,
                  std::string description) {
  return {.name = std::move(name),
          .type = std::move(type),
          .description = std::move(description),
          .values = Option::Values::kMany,
          .read = [&value](const std::string& text) { value.push_back(text); }};
}

Option ChoiceOption(std::string name, std::string& value, std::vector<std::string> choices,
                    std::string description) {
  Option option = TextOption(std::move(name), value, fmt::to_string(fmt::join(choices, "|")),
                             std::move(description));
  option.known_values = [choices] { return choices; };
  option.read = [&value, allowed = std::move(choices)](const std::string& text) {
    if (std::ranges::count(allowed, text) == 0) {
      throw InputError(fmt::format("must be {}, not \"{}\"", fmt::join(allowed, " or "), text));
    }
    value = text;
  };
  return option;
}

}  // namespace gnomon
