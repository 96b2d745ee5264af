#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "conformance/run/device/driver_client.h"
#include "conformance/run/device/identity.h"

namespace gnomon {

struct DeviceChoice {
  std::string driver{};   // NAME or NAME:DEVICE.
  std::string command{};  // For the shell, in place of a name.
  std::string dll_folder{};
  std::string expected{};  // A regular expression that the device must match.
  double timeout_seconds = 60;
  Environment variables{};  // For the driver, in place of any that the user has set.

  bool NamesDevice() const { return !driver.empty() || !command.empty() || !expected.empty(); }
};

struct OpenedDevice {
  DriverLaunch launch{};
  std::chrono::milliseconds timeout{};
  std::vector<std::string> options{};  // That open it again.
  std::unique_ptr<DriverClient> client{};
};

// With none named, the best that starts, which is never the reference: the oracle agreeing with
// itself must not look like a device's pass. Throws DeviceUnavailable, or InputError for an unknown
// name. From here on, interruptions are deferred.
OpenedDevice Open(const DeviceChoice& choice);

}  // namespace gnomon
