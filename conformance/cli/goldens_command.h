#pragma once

#include <string>
#include <vector>

#include "conformance/cli/commands.h"

namespace gnomon {

struct GoldensOptions {
  std::vector<std::string> globs{};
  std::string goldens = StoredGoldensFolder();
};
ExitStatus GoldensCheckCommand(const GoldensOptions& options);
ExitStatus GoldensUpdateCommand(const GoldensOptions& options);

}  // namespace gnomon
