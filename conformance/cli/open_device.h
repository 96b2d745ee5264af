#pragma once

#include <memory>
#include <string>
#include <vector>

#include "conformance/device/driver_client.h"

namespace gnomon {

struct DeviceChoice {
  std::string driver{};   // NAME or NAME:DEVICE.
  std::string command{};  // For the shell, in place of a name.
  double timeout_seconds = 60;

  bool NamesDevice() const { return !driver.empty() || !command.empty(); }
};

struct OpenedDevice {
  std::string name{};
  std::vector<std::string> options{};  // That open it again.
  std::unique_ptr<DriverClient> client{};
};

// With none named, the best that starts, which is never the reference: the oracle agreeing with
// itself must not look like a device's pass. Throws DeviceUnavailable, or InputError for an unknown
// name.
OpenedDevice Open(const DeviceChoice& choice);

}  // namespace gnomon
