#include "conformance/tools/cli/device_options.h"

namespace gnomon {

Options DeviceOptions(DeviceChoice& choice, const std::string& by_default) {
  return {TextOption("--driver", choice.driver, "NAME",
                     "A name from `gnomon devices`; by default " + by_default),
          TextOption("--driver-command", choice.command, "COMMAND",
                     "A shell command that starts a driver of your own")
              .Excludes("--driver"),
          TextOption("--dll-dir", choice.dll_folder, "DIR",
                     "Test the Direct3D or OpenGL DLLs in this folder, such as DXVK's")
              .Needs("--driver"),
          TextOption("--expect-device", choice.expected, "REGEX",
                     "Exit with 125 unless the renderer, version or library matches"),
          SecondsOption("--timeout", choice.timeout_seconds, "To start, and for each frame")};
}

Option InjectOption(Fault& fault) {
  return {.name = "--inject",
          .type = "FAULT",
          .description = "Put a fault from `gnomon faults` in front of the device",
          .read = [&fault](const std::string& name) { fault = FaultNamed(name); }};
}

std::string InjectedText(const Fault& fault) {
  return fault.rewrite ? fault.name + ": " + fault.description : "";
}

DeviceUnderTest UnderTest(const OpenedDevice& device, const Fault& fault) {
  DriverClient* client = device.client.get();
  return {.profile = client->info().profile,
          .replay = [client](const Frame& frame) { return client->Run(frame); },
          .fault = fault.rewrite};
}

}  // namespace gnomon
