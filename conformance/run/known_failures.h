#pragma once

#include <filesystem>
#include <optional>

#include "conformance/run/baseline.h"
#include "drivers/protocol/device_info.h"

namespace gnomon {

// The first baseline of the folder, by name, with a line "# device: REGEX" that matches the device.
std::optional<Baseline> KnownFailures(const std::filesystem::path& folder,
                                      const DeviceInfo& device);

}  // namespace gnomon
