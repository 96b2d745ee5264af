// The only file that includes CLI11, which is slow to compile.
#include "conformance/tools/cli/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <span>

#include "conformance/os/system.h"
#include "conformance/tools/cli/completion.h"
#include "reference/base/spelling.h"

namespace gnomon {
namespace {

using Words = std::vector<std::string>;

// CLI11 splits a word in brackets into a list, which would break the glob [ab]*[cd]. This ending,
// which no argument can hold, hides the closing bracket until the word is read.
constexpr char kShield = '\0';

void Read(const Option& option, std::string text) {
  std::erase(text, kShield);
  try {
    // An unset variable in a script gives an empty word, or none at all.
    if (text.empty()) throw InputError("must not be empty");
    if (option.name.starts_with('-') && text.starts_with("--")) {
      throw InputError("needs a value before " + text);
    }
    option.read(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", option.name, error.what()));
  }
}

void Add(const Option& option, CLI::App& app) {
  const std::string names =
      option.short_name.empty() ? option.name : option.short_name + "," + option.name;
  if (option.values == Option::Values::kNone) {
    app.add_flag_callback(names, [&option] { option.read(""); }, option.description);
    return;
  }
  const auto read = [&option](const CLI::results_t& texts) {
    for (const std::string& text : texts) Read(option, text);
    return true;
  };
  CLI::Option* added = app.add_option(names, CLI::callback_t(read), option.description)
                           ->type_name(option.type)
                           ->default_str(option.by_default)
                           ->required(option.required);
  if (option.values == Option::Values::kMany) {
    added->expected(1, -1)->allow_extra_args(added->get_positional());
  }
}

void Describe(const Subcommand& command, CLI::App& app) {
  for (const Fact& fact : command.facts) {
    app.add_flag_callback(
        fact.flag, [&fact] { throw CLI::CallForVersion(fact.line, 0); }, fact.description);
  }
  for (const Option& option : command.options) Add(option, app);
  for (const Option& option : command.options) {
    CLI::Option* added = app.get_option(option.name);
    for (const std::string& other : option.needs) added->needs(app.get_option(other));
    for (const std::string& other : option.excludes) added->excludes(app.get_option(other));
  }
  std::string examples = fmt::to_string(fmt::join(command.examples, "\n  "));
  if (kOnWindows) std::ranges::replace(examples, '\'', '"');  // cmd.exe knows no other quotes.
  app.footer(fmt::format("Example{}:\n  {}{}{}", command.examples.size() == 1 ? "" : "s", examples,
                         command.notes.empty() ? "" : "\n\n", command.notes));
  app.require_subcommand(0, 1);
  for (const Subcommand& inner : command.commands) {
    Describe(inner, *app.add_subcommand(inner.name, inner.summary));
  }
}

std::string NamesIn(const Subcommand& group) {
  return fmt::to_string(fmt::join(CommandsOf(group), ", "));
}

// The command that the first words name, or the group at which they stop.
const Subcommand* Chosen(const Subcommand* group, std::span<const std::string> words,
                         bool is_program = true) {
  if (group->action || words.empty() || words.front().starts_with('-')) return group;
  const auto found = std::ranges::find(group->commands, words.front(), &Subcommand::name);
  if (found == group->commands.end()) {
    const std::string all = fmt::format("{} has {}", group->name, NamesIn(*group));
    Words names = CommandsOf(*group);
    if (is_program) names.emplace_back(kHelpCommand);
    throw InputError(fmt::format("unknown command \"{}\"; {}", words.front(),
                                 DidYouMean(NearNames(words.front(), names), all)));
  }
  return Chosen(&*found, words.subspan(1), /*is_program=*/false);
}

// A misspelt option also shows as a missing one, or as a word too many.
void RefuseMisspeltOption(const Subcommand& command, const Words& words) {
  const Words flags = FlagsOf(command);
  for (const std::string& word : words) {
    if (word == "--") return;
    const std::string flag = word.substr(0, word.find('='));
    if (!flag.starts_with('-') || std::ranges::count(flags, flag) > 0) continue;
    if (const Words near = NearNames(flag, flags); !near.empty()) {
      throw InputError(fmt::format("unknown option \"{}\"; {}", flag, DidYouMean(near, "")));
    }
  }
}

Action Printing(std::ostream& stream, std::string text, ExitStatus status) {
  return [&stream, printed = std::move(text), status] {
    stream << printed;
    return status;
  };
}

}  // namespace

Action ReadCommandLine(const Subcommand& program, const Words& words) {
  if (!program.action && !words.empty() && words.front() == kHelpCommand) {
    Words asked(words.begin() + 1, words.end());
    asked.emplace_back("--help");
    return ReadCommandLine(program, asked);
  }
  // For completion.bash.
  if (!program.action && !words.empty() && words.front() == "--complete") {
    std::string lines;
    for (const std::string& each : Completions(program, std::span(words).subspan(1))) {
      lines += each + '\n';
    }
    return Printing(std::cout, lines, ExitStatus::kSuccess);
  }
  const Subcommand& chosen = *Chosen(&program, words);
  CLI::App app(program.summary, program.name);
  app.allow_windows_style_options(false);  // Or a path that starts with a slash is an option.
  Describe(program, app);
  Words reversed(words.rbegin(), words.rend());
  for (std::string& word : reversed) {
    if (word.starts_with('[')) word += kShield;
  }
  try {
    app.parse(reversed);
  } catch (const CLI::CallForVersion& request) {
    return Printing(std::cout, std::string(request.what()) + '\n', ExitStatus::kSuccess);
  } catch (const CLI::CallForHelp&) {
    return Printing(std::cout, app.help(), ExitStatus::kSuccess);
  } catch (const CLI::ParseError& error) {
    RefuseMisspeltOption(chosen, words);
    throw InputError(std::string(error.what()) + "; see --help");
  }
  if (chosen.action) return chosen.action;
  if (&chosen == &program) return Printing(std::cerr, app.help(), ExitStatus::kBadInput);
  throw InputError(fmt::format("{} needs a command; it has {}", chosen.name, NamesIn(chosen)));
}

}  // namespace gnomon
