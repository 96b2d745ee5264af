// The devices to time.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "conformance/run/device/open_device.h"

namespace gnomon {

struct DeviceRequest {
  std::vector<std::string> drivers{};
  std::vector<std::string> commands{};
  // The folder of DLLs, the expected device, the timeout and the variables. The first two are not
  // for the reference.
  DeviceChoice common{.timeout_seconds = 600};
  // How an old build of the one device differs from it. With nothing set, there is none.
  DeviceChoice old{};

  bool NamesDevice() const { return !drivers.empty() || !commands.empty() || common.NamesDevice(); }
  bool HasOldBuild() const {
    return old.NamesDevice() || !old.dll_folder.empty() || !old.variables.empty();
  }
};

struct TimedDevice {
  std::string name{};  // Commands are "command", "command-2" and so on.
  std::unique_ptr<DriverClient> client{};
  std::unique_ptr<DriverClient> old_build{};
};

// With none named, the reference and OSMesa; with only an expected device, the best that starts.
// Throws InputError or DeviceUnavailable.
std::vector<TimedDevice> OpenDevices(const DeviceRequest& request);

}  // namespace gnomon
