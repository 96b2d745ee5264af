#pragma once

#include <string>
#include <vector>

#include "conformance/cli/commands.h"

namespace gnomon {

struct MergeOptions {
  std::vector<std::string> runs{};
  std::string out = "gnomon-merged";
};
ExitStatus MergeCommand(const MergeOptions& options);

struct DiffOptions {
  std::string before{};
  std::string after{};
};
ExitStatus DiffCommand(const DiffOptions& options);

}  // namespace gnomon
