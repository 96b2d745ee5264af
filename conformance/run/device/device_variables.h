// The environment variables that choose a device or alter what it draws.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace gnomon {

using Environment = std::map<std::string, std::string>;

// Those that are set. Reports are published and an environment holds secrets, so each is known by
// its whole name, and never by a prefix.
Environment DeviceVariables();

// The command, behind `env` and the variables if there are any.
std::vector<std::string> UnderEnvironment(const Environment& variables,
                                          std::vector<std::string> command);

}  // namespace gnomon
