#include "conformance/cli/view_command.h"

#include <iostream>

#include "conformance/device/identity.h"
#include "conformance/device/interruption.h"
#include "conformance/faults/fault.h"
#include "conformance/view/viewer.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/input_error.h"

namespace gnomon {

ExitStatus ViewCommand(const ViewOptions& options) {
  if (IsFrameFile(options.scene)) {
    throw InputError(options.scene + ": a frame file has no camera or objects; view needs a scene");
  }
  if (!options.inject.empty() && !options.device.NamesDevice()) {
    throw InputError("--inject: needs a device, such as --driver reference");
  }
  const Fault fault = options.inject.empty() ? Fault{} : FaultNamed(options.inject);
  DeferInterruptions();
  SceneStore store(options.scene);

  OpenedDevice opened;
  std::optional<DeviceUnderTest> device;
  std::string device_line;
  if (options.device.NamesDevice()) {
    opened = Open(options.device);
    device = {.profile = opened.client->info().profile,
              .replay = [&](const Frame& frame) { return opened.client->Run(frame); },
              .fault = fault.rewrite};
    device_line = opened.launch.name + ": " + Identity(opened.client->info());
    if (fault.rewrite) device_line += ", behind the injected fault " + fault.name;
  }

  const std::string name = std::filesystem::path(options.scene).filename();
  Serve(ViewerSite(store, name, device, device_line), options.port, [](const std::string& url) {
    std::cout << url << '\n' << std::flush;
    std::cerr << "Open that address in a browser. Ctrl-C ends the viewer.\n";
  });
  return ExitStatus::kSuccess;
}

}  // namespace gnomon
