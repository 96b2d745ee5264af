#include "conformance/tools/cli/completion.h"

#include <algorithm>
#include <set>

namespace gnomon {
namespace {

std::vector<std::string> ValuesFor(const Option& option) {
  return option.known_values ? option.known_values() : std::vector<std::string>{};
}

// Null unless the word is an option that takes a value.
const Option* OptionWithValue(const Subcommand& command, std::string_view word) {
  const auto found = std::ranges::find_if(command.options, [&](const Option& each) {
    return word.starts_with('-') && each.values != Option::Values::kNone &&
           (each.name == word || each.short_name == word);
  });
  return found == command.options.end() ? nullptr : &*found;
}

std::vector<std::string> Candidates(const Subcommand& command, std::span<const std::string> words) {
  const std::string& last = words.back();
  if (words.size() > 1) {
    const auto inner = std::ranges::find(command.commands, words.front(), &Subcommand::name);
    if (inner != command.commands.end()) return Candidates(*inner, words.subspan(1));
    const Option* option = OptionWithValue(command, words[words.size() - 2]);
    if (option != nullptr) return ValuesFor(*option);
  }
  if (const Option* option = OptionWithValue(command, last.substr(0, last.find('=')));
      option != nullptr && last.find('=') != std::string::npos) {
    std::vector<std::string> values = ValuesFor(*option);
    for (std::string& value : values) value.insert(0, option->name + "=");
    return values;
  }
  if (last.starts_with('-')) return FlagsOf(command);
  const auto positional = std::ranges::find_if(
      command.options, [](const Option& each) { return !each.name.starts_with('-'); });
  if (positional != command.options.end()) return ValuesFor(*positional);
  return words.size() == 1 ? CommandsOf(command) : std::vector<std::string>{};
}

}  // namespace

std::vector<std::string> Completions(const Subcommand& program,
                                     std::span<const std::string> words) {
  if (words.empty()) return {};
  const bool after_help = words.size() > 1 && words.front() == kHelpCommand;
  std::vector<std::string> candidates = Candidates(program, words.subspan(after_help ? 1 : 0));
  if (words.size() == 1) candidates.emplace_back(kHelpCommand);
  const std::string& typed = words.back();
  std::set<std::string> matches;
  for (const std::string& each : candidates) {
    if (!each.starts_with(typed)) continue;
    matches.insert(each.substr(0, std::min(each.find('.', typed.size()), each.size() - 1) + 1));
  }
  return {matches.begin(), matches.end()};
}

}  // namespace gnomon
