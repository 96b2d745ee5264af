#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/run/device/driver_client.h"

namespace gnomon {

struct KnownDriver {
  std::string_view name;
  std::vector<std::string_view> devices{};  // That NAME:DEVICE takes, besides a number.
  bool numbered = false;                    // NAME:N is its API's Nth device.
  bool windows = false;
};

const std::vector<KnownDriver>& KnownDrivers();

// Whether this is gnomon.exe, and the driver is not for Windows.
bool IsLeftOut(const KnownDriver& driver);

// Each driver's name, and its NAME:DEVICE for each named device.
std::vector<std::string> KnownDeviceNames();

// The known names that may have been meant by an unknown one, such as gl:zink for zink.
std::vector<std::string> DeviceNamesNear(std::string_view name);

// How to start NAME or NAME:DEVICE, whose executable is in `programs`. A Windows driver takes its
// graphics library from `dll_folder` unless that is empty. Throws InputError if there is no driver
// of that name, and DeviceUnavailable if it cannot start here.
DriverLaunch LaunchFor(std::string_view name, const std::filesystem::path& programs,
                       const std::filesystem::path& dll_folder = {});

}  // namespace gnomon
