#pragma once

#include <string>
#include <vector>

#include "conformance/cli/commands.h"

namespace gnomon {

struct GoldensOptions {
  std::vector<std::string> cases{};  // Globs, or a folder of scenes.
  std::string goldens = StoredGoldensFolder();
  std::string out = "gnomon-changes";  // For an update's pictures.
};
ExitStatus GoldensCheckCommand(const GoldensOptions& options);
ExitStatus GoldensUpdateCommand(const GoldensOptions& options);

}  // namespace gnomon
