#include "conformance/cli/open_device.h"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "conformance/device/known_drivers.h"

namespace gnomon {
namespace {

OpenedDevice Start(const DriverLaunch& launch, std::vector<std::string> options, double seconds) {
  if (seconds != DeviceChoice{}.timeout_seconds) {
    options.insert(options.end(), {"--timeout", fmt::to_string(seconds)});
  }
  const auto timeout =
      std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
  return {launch.name, std::move(options), std::make_unique<DriverClient>(launch, timeout)};
}

OpenedDevice StartNamed(const std::string& name, double seconds) {
  return Start(LaunchFor(name, ProgramFolder()), {"--driver", name}, seconds);
}

}  // namespace

OpenedDevice Open(const DeviceChoice& choice) {
  if (!choice.command.empty()) {
    return Start({.name = "command", .command = {"/bin/sh", "-c", choice.command}},
                 {"--driver-command", choice.command}, choice.timeout_seconds);
  }
  if (!choice.driver.empty()) return StartNamed(choice.driver, choice.timeout_seconds);
  for (const std::string& name : KnownDeviceNames()) {
    if (name == "reference") continue;
    try {
      return StartNamed(name, choice.timeout_seconds);
    } catch (const DeviceUnavailable&) {
      continue;
    }
  }
  throw DeviceUnavailable("no driver starts here; `gnomon devices` gives the reasons");
}

}  // namespace gnomon
