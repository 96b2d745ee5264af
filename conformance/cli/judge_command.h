#pragma once

#include <string>
#include <vector>

#include "conformance/cli/commands.h"

namespace gnomon {

struct JudgeOptions {
  std::string program{};  // gnomon, as the user called it.
  std::vector<std::string> scenes{};
  std::string masks{};
  std::string polarity = "lit=0";
  std::string rows = "top-down";
  int subpixel_bits = 4;
  std::string engine = "an engine";
  std::string out = "gnomon-out";
};
ExitStatus JudgeCommand(const JudgeOptions& options);

}  // namespace gnomon
