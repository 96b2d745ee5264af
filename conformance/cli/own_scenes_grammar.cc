#include "conformance/cli/goldens_command.h"
#include "conformance/cli/grammar.h"
#include "conformance/cli/judge_command.h"

namespace gnomon {
namespace {

void AddGoldens(CLI::App& app, Action& action) {
  CLI::App* goldens = app.add_subcommand("goldens", "Check or update the oracle's stored results");
  goldens->footer(R"(Examples:
  gnomon goldens check
  gnomon goldens update 'world.*'
  gnomon goldens update tests/scenes --goldens tests/goldens)");
  const auto check =
      AddCommand(*goldens, action, "check", "Compare them with the oracle", GoldensCheckCommand);
  const auto update =
      AddCommand(*goldens, action, "update", "Rewrite those that differ", GoldensUpdateCommand);
  for (const auto& [command, options] : {check, update}) {
    command
        ->add_option("cases", options->cases, "Globs of stored cases, or a folder of your scenes")
        ->type_name("GLOB|FOLDER");
    AddText(*command, "--goldens", options->goldens, "DIR", "Their folder");
  }
  AddText(*update.first, "--out", update.second->out, "DIR", "For pictures of before and after");
}

void AddJudge(CLI::App& app, Action& action, const std::string& program) {
  const auto [command, options] =
      AddCommand(app, action, "judge", "Judge the shadow masks that an engine drew", JudgeCommand);
  options->program = program;
  command->add_option("scenes", options->scenes, "SCENE.json, or a folder of them")
      ->type_name("SCENE")
      ->required();
  AddText(*command, "--masks", options->masks, "DIR",
          "Holds SCENE/mask-N.png for each light N, from 0")
      ->required();
  AddText(*command, "--polarity", options->polarity, "lit=V|shadow=V",
          "What the value V means; every other means the opposite");
  command->add_option("--rows", options->rows, "Their order in the files")
      ->capture_default_str()
      ->check(CLI::IsMember({"top-down", "bottom-up"}));
  command->add_option("--subpixel-bits", options->subpixel_bits, "Of the device that drew them")
      ->capture_default_str()
      ->check(CLI::Range(4, 32));
  AddText(*command, "--engine", options->engine, "NAME", "What the reports call it");
  AddText(*command, "--out", options->out, "DIR", "For results.json, junit.xml and index.html");
  command->footer(R"(Examples:
  gnomon judge scenes --masks masks --rows bottom-up --subpixel-bits 8
  gnomon judge room.json --masks dump --polarity shadow=0)");
}

}  // namespace

void AddOwnSceneCommands(CLI::App& app, Action& action, const std::string& program) {
  AddGoldens(app, action);
  AddJudge(app, action, program);
}

}  // namespace gnomon
