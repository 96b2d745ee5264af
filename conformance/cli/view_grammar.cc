#include "conformance/cli/grammar.h"
#include "conformance/cli/view_command.h"

namespace gnomon {

void AddView(CLI::App& app, Action& action) {
  const auto [command, options] =
      AddCommand(app, action, "view", "Show a scene live in a browser, with controls", ViewCommand);
  AddText(*command, "scene", options->scene, "FILE", "SCENE.json")->required();
  AddDeviceOptions(*command, options->device, "the oracle alone");
  AddText(*command, "--inject", options->inject, "FAULT",
          "Put a fault from `gnomon faults` in front of the device");
  command->add_option("--port", options->port, "On 127.0.0.1; by default a free one")
      ->type_name("N")
      ->check(CLI::Range(0, 65'535));
  command->footer(R"(Examples:
  gnomon view conformance/scenes/wood_room.json
  gnomon view room.json --driver vulkan --port 8080)");
}

}  // namespace gnomon
