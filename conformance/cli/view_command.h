#pragma once

#include <string>

#include "conformance/cli/commands.h"

namespace gnomon {

struct ViewOptions {
  std::string scene{};
  DeviceChoice device{};
  std::string inject{};
  int port = 0;
};
ExitStatus ViewCommand(const ViewOptions& options);

}  // namespace gnomon
