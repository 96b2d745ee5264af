#include <iostream>

#include "conformance/cli/commands.h"
#include "conformance/run/selection.h"

namespace gnomon {

ExitStatus ListCommand(const std::vector<std::string>& globs) {
  for (const Case& each : MatchCases(StoredCases(), globs)) std::cout << each.name << '\n';
  return ExitStatus::kSuccess;
}

}  // namespace gnomon
