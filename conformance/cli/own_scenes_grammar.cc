#include "conformance/cli/goldens_command.h"
#include "conformance/cli/grammar.h"

namespace gnomon {

void AddOwnSceneCommands(CLI::App& app, Action& action, const std::string& /*program*/) {
  CLI::App* goldens = app.add_subcommand("goldens", "Check or update the oracle's stored results");
  goldens->footer("Examples:\n  gnomon goldens check\n  gnomon goldens update 'world.*'");
  for (const auto& [command, options] :
       {AddCommand(*goldens, action, "check", "Compare them with the oracle", GoldensCheckCommand),
        AddCommand(*goldens, action, "update", "Rewrite those that differ",
                   GoldensUpdateCommand)}) {
    command->add_option("globs", options->globs, "Only the cases that match")->type_name("GLOB");
    AddText(*command, "--goldens", options->goldens, "DIR", "Their folder");
  }
}

}  // namespace gnomon
