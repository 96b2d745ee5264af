// What tells one device from another: what it reports, and the variables that choose or alter it.
#pragma once

#include <map>
#include <string>
#include <vector>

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

using Environment = std::map<std::string, std::string>;

// Those that choose a device or alter what it draws, and are set. Reports are published and an
// environment holds secrets, so each is known by its whole name, and never by a prefix.
Environment DeviceVariables();

// The command, behind `env` and the variables if there are any.
std::vector<std::string> UnderEnvironment(const Environment& variables,
                                          std::vector<std::string> command);

}  // namespace gnomon
