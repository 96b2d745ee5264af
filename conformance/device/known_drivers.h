#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/device/driver_client.h"

namespace gnomon {

// The names that `gnomon devices` lists, best first, with `reference` last.
std::vector<std::string> KnownDeviceNames();

// How to start NAME or NAME:DEVICE, whose executable is in `programs`. Throws InputError if there
// is no driver of that name.
DriverLaunch LaunchFor(std::string_view name, const std::filesystem::path& programs);

// The folder of the running executable, where the drivers are.
std::filesystem::path ProgramFolder();

}  // namespace gnomon
