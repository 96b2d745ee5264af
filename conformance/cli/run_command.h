#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/cli/commands.h"
#include "conformance/run/selection.h"

namespace gnomon {

struct RunOptions {
  std::string program{};  // gnomon, as the user called it.
  std::vector<std::string> cases{};
  DeviceChoice device{};
  std::string out = "gnomon-out";
  std::string goldens = StoredGoldensFolder();
  std::string baseline{};
  bool update_baseline = false;
  std::string inject{};  // A fault's name.
  std::optional<int> jobs{};
  bool no_diagnosis = false;
};
ExitStatus RunCommand(const RunOptions& options);

}  // namespace gnomon
