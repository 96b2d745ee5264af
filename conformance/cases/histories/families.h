// Which histories are stored.
#pragma once

#include <string>
#include <vector>

#include "conformance/cases/histories/stage.h"

namespace gnomon {

// The histories of one case.
struct HistorySheet {
  std::string name{};
  std::string purpose{};
  Staging staging{};
  std::vector<History> histories{};
};

const std::vector<HistorySheet>& HistorySheets();

}  // namespace gnomon
