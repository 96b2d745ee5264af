#pragma once

#include <string>

#include "drivers/protocol/device_info.h"

namespace gnomon {

// Such as "software renderer, under Wine 8.0"; empty for hardware that is read directly.
std::string Circumstances(const DeviceInfo& device);

// All that tells one device from another, on one line: the renderer, the driver's version, the
// library and the circumstances.
std::string Identity(const DeviceInfo& device);

// Whether the regular expression is found in the renderer or the identity. Throws InputError if it
// is none.
bool Matches(const DeviceInfo& device, const std::string& pattern);

}  // namespace gnomon
