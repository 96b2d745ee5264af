// The command line's grammar. Only main.cc and the *_grammar.cc files know CLI11, as it is slow to
// compile.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "conformance/cli/commands.h"

namespace gnomon {

struct RunOptions;

// What the chosen command will do once the whole line has been read.
using Action = std::function<ExitStatus()>;

// Adds a command, and returns it with the options that its function will get.
template <class Options>
std::pair<CLI::App*, Options*> AddCommand(CLI::App& parent, Action& action, const std::string& name,
                                          const std::string& description,
                                          ExitStatus (*function)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = parent.add_subcommand(name, description);
  command->callback([&action, options, function] { action = [=] { return function(*options); }; });
  return {command, options.get()};
}

// An unset variable in a script gives an empty word, which must not fall back on a default.
inline CLI::Option* AddText(CLI::App& command, const std::string& name, std::string& value,
                            const std::string& type, const std::string& description) {
  return command.add_option(name, value, description)
      ->type_name(type)
      ->default_str(value)
      ->check([](const std::string& text) { return text.empty() ? "must not be empty" : ""; });
}

void AddDeviceOptions(CLI::App& command, DeviceChoice& choice, const std::string& by_default);

// All of `run` but its cases.
void AddRunOptions(CLI::App& command, RunOptions& options);

// `program` is gnomon, as the user called it.
void AddRunCommands(CLI::App& app, Action& action, const std::string& program);
void AddTriageCommands(CLI::App& app, Action& action, const std::string& program);
void AddFuzz(CLI::App& app, Action& action, const std::string& program);
void AddOwnSceneCommands(CLI::App& app, Action& action, const std::string& program);
void AddView(CLI::App& app, Action& action);

}  // namespace gnomon
