#include "conformance/run/device/open_device.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <optional>
#include <utility>

#include "conformance/os/child_process.h"
#include "conformance/os/interruption.h"
#include "conformance/os/system.h"
#include "conformance/run/device/identity.h"
#include "conformance/run/device/known_drivers.h"
#include "reference/base/spelling.h"

namespace gnomon {
namespace {

OpenedDevice Start(DriverLaunch launch, std::vector<std::string> options,
                   const DeviceChoice& choice) {
  Environment replaced;
  for (const auto& [name, value] : choice.variables) {
    (std::getenv(name.c_str()) == nullptr ? launch.environment : replaced)[name] = value;
    // A Windows driver's command sets defaults, which would come later and win.
    if (launch.command.front() == "env")
      std::erase_if(launch.command, [lead = name + "="](const std::string& word) {
        return word.starts_with(lead);
      });
  }
  launch.command = UnderEnvironment(replaced, launch.command);
  const double seconds = choice.timeout_seconds;
  if (seconds != DeviceChoice{}.timeout_seconds) {
    options.insert(options.end(), {"--timeout", fmt::to_string(seconds)});
  }
  const auto timeout =
      std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
  return {launch, timeout, std::move(options), std::make_unique<DriverClient>(launch, timeout)};
}

OpenedDevice StartNamed(const std::string& name, const DeviceChoice& choice) {
  std::vector<std::string> options{"--driver", name};
  if (!choice.dll_folder.empty()) options.insert(options.end(), {"--dll-dir", choice.dll_folder});
  return Start(LaunchFor(name, ProgramFolder(), choice.dll_folder), options, choice);
}

// Hardware, else OSMesa, else any other software device.
OpenedDevice StartBest(const DeviceChoice& choice) {
  std::optional<OpenedDevice> software;
  for (const std::string name : kOnWindows ? std::array{"d3d11", "vulkan", "wgl", "d3d9"}
                                           : std::array{"vulkan", "gl", "gles", "osmesa"}) {
    try {
      OpenedDevice device = StartNamed(name, choice);
      if (!device.client->info().software || name == "osmesa") return device;
      if (!software) software = std::move(device);
    } catch (const DeviceUnavailable&) {
      continue;
    }
  }
  if (software) return std::move(*software);
  throw DeviceUnavailable("no driver starts here; `gnomon devices` gives the reasons");
}

OpenedDevice StartChosen(const DeviceChoice& choice) {
  if (!choice.command.empty()) {
    return Start({.name = "command", .command = InShell(choice.command)},
                 {"--driver-command", choice.command}, choice);
  }
  if (choice.driver.empty()) return StartBest(choice);
  try {
    return StartNamed(choice.driver, choice);
  } catch (const DeviceUnavailable& error) {
    const std::vector<std::string> near = DeviceNamesNear(choice.driver);
    if (near.empty()) throw;
    throw DeviceUnavailable(fmt::format("{}; {}", error.what(), DidYouMean(near, "")));
  }
}

}  // namespace

OpenedDevice Open(const DeviceChoice& choice) {
  Matches({}, choice.expected);  // A bad pattern is bad usage even where there is no device.
  DeferInterruptions();
  OpenedDevice device = StartChosen(choice);
  const DeviceInfo& info = device.client->info();
  if (!Matches(info, choice.expected)) {
    throw DeviceUnavailable(fmt::format("\"{}\" was expected, and {} opened {}", choice.expected,
                                        device.launch.name, Identity(info)));
  }
  return device;
}

}  // namespace gnomon
