#include <cstdlib>

#include "conformance/cli/grammar.h"
#include "conformance/cli/triage_commands.h"

namespace gnomon {
namespace {

void AddSubject(CLI::App& command, SubjectOptions& options) {
  AddText(command, "case", options.name, "CASE", "A stored case, SCENE.json or FRAME.json")
      ->required();
  AddDeviceOptions(command, options.device, "the best device here");
  AddText(command, "--inject", options.inject, "FAULT",
          "Put a fault from `gnomon faults` in front of the device");
}

void AddExplain(CLI::App& app, Action& action) {
  const auto [command, options] =
      AddCommand(app, action, "explain", "Find the first wrong command, and a pixel's history",
                 ExplainCommand);
  AddSubject(*command, options->subject);
  AddText(*command, "--pixel", options->pixel, "X,Y",
          "Follow this pixel, from the top left; by default the first wrong one");
  command->footer(R"(Examples:
  gnomon explain world.box.z-fail --driver osmesa --inject F3
  gnomon explain room.json --driver vulkan --pixel 120,80

Exit status: as for `gnomon run`.)");
}

void AddReduce(CLI::App& app, Action& action) {
  const auto [command, options] = AddCommand(
      app, action, "reduce", "Shrink a failing case, and write a bug report", ReduceCommand);
  AddSubject(*command, options->subject);
  AddText(*command, "--out", options->out, "DIR", "For frame.json, report.md and the images");
  command
      ->add_option("--seconds", options->seconds, "Stop shrinking then, and write the best so far")
      ->type_name("SECONDS")
      ->capture_default_str()
      ->check([](const std::string& text) {
        return std::strtod(text.c_str(), nullptr) > 0 ? "" : "must be above 0";
      });
  command->add_flag("--no-diagnosis", options->no_diagnosis, "Do not look for the cause");
  command->footer(R"(Examples:
  gnomon reduce world.box.z-fail --driver osmesa --inject F3
  gnomon reduce hangs.json --driver vulkan --timeout 2 --out bug

Exit status: 0 the folder holds a frame that fails; 1 the case passes, or its failure does not
repeat; 2 bad usage or input; 125 the device cannot run the case.)");
}

}  // namespace

void AddTriageCommands(CLI::App& app, Action& action, const std::string& /*program*/) {
  AddExplain(app, action);
  AddReduce(app, action);
}

}  // namespace gnomon
