#include <iostream>
#include <memory>

#include "conformance/run/data_folder.h"
#include "conformance/run/selection.h"
#include "conformance/tools/cli/commands.h"

namespace gnomon {
namespace {

ExitStatus List(const std::vector<std::string>& globs) {
  for (const Case& each : MatchCases(StoredCases(), globs)) std::cout << each.name << '\n';
  return ExitStatus::kSuccess;
}

}  // namespace

Subcommand ListCommand() {
  const auto globs = std::make_shared<std::vector<std::string>>();
  return {.name = "list",
          .summary = "List the stored cases",
          .options = {ListOption("globs", *globs, "GLOB", "Only the cases that match")},
          .examples = {"gnomon list 'stencil.*'"},
          .action = [globs] { return List(*globs); }};
}

}  // namespace gnomon
