#include <iostream>
#include <memory>

#include "conformance/os/interruption.h"
#include "conformance/os/system.h"
#include "conformance/run/device/identity.h"
#include "conformance/run/selection.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"
#include "reference/base/input_error.h"

#ifdef GNOMON_HAS_VIEWER
#include "conformance/tools/view/viewer.h"
#endif

namespace gnomon {
namespace {

struct ViewArguments {
  std::string scene{};
  DeviceChoice device{};
  Fault fault{};
  int port = 0;
};

#ifdef GNOMON_HAS_VIEWER

ExitStatus Show(const ViewArguments& arguments) {
  if (HoldsFrame(arguments.scene)) {
    throw InputError(arguments.scene +
                     ": a frame file has no camera or objects; view needs a scene");
  }
  const Fault& fault = arguments.fault;
  if (fault.rewrite && !arguments.device.NamesDevice()) {
    throw InputError("--inject: needs a device, such as --driver reference");
  }
  DeferInterruptions();
  SceneStore store(arguments.scene);

  OpenedDevice opened;
  std::optional<DeviceUnderTest> device;
  std::string device_line;
  if (arguments.device.NamesDevice()) {
    opened = Open(arguments.device);
    device = UnderTest(opened, fault);
    device_line = opened.launch.name + ": " + Identity(opened.client->info());
    if (fault.rewrite) device_line += ", behind the injected fault " + fault.name;
  }

  const std::string name = std::filesystem::path(arguments.scene).filename();
  Serve(ViewerSite(store, name, device, device_line), arguments.port, [](const std::string& url) {
    std::cout << url << '\n' << std::flush;
    std::cerr << "Open that address in a browser. Ctrl-C ends the viewer.\n";
  });
  return ExitStatus::kSuccess;
}

#else

ExitStatus Show(const ViewArguments& /*arguments*/) {
  throw InputError(kOnWindows
                       ? "gnomon.exe has no viewer; `gnomon render` draws a scene into files"
                       : "this build has no viewer; install libcpp-httplib-dev and build again");
}

#endif

}  // namespace

Subcommand ViewCommand() {
  const auto given = std::make_shared<ViewArguments>();
  return {
      .name = "view",
      .summary = "Show a scene live in a browser, with controls",
      .options =
          Joined({{TextOption("scene", given->scene, "FILE", "SCENE.json, or a model").Required()},
                  DeviceOptions(given->device, "the oracle alone"),
                  {InjectOption(given->fault), NumberOption("--port", given->port, "N", 0, 65'535,
                                                            "On 127.0.0.1; 0 takes a free one")}}),
      .examples = {"gnomon view room.json", "gnomon view room.json --driver vulkan --port 8080"},
      .action = [given] { return Show(*given); }};
}

}  // namespace gnomon
