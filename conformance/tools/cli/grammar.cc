#include "conformance/tools/cli/grammar.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace gnomon {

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
  option.read = [&value, allowed = std::move(choices)](const std::string& text) {
    if (std::ranges::count(allowed, text) == 0) {
      throw InputError(fmt::format("must be {}, not \"{}\"", fmt::join(allowed, " or "), text));
    }
    value = text;
  };
  return option;
}

}  // namespace gnomon
