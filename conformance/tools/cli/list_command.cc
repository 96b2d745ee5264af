#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "conformance/run/data_folder.h"
#include "conformance/run/selection.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"

namespace gnomon {
namespace {

struct ListArguments {
  std::vector<std::string> globs{};
  bool json = false;
};

ExitStatus List(const ListArguments& arguments) {
  auto list = nlohmann::ordered_json::array();
  std::string names;
  for (const Case& each : MatchCases(StoredCases(), arguments.globs)) {
    list.push_back({{"name", each.name}, {"purpose", each.purpose}});
    names += each.name + '\n';
  }
  std::cout << (arguments.json ? list.dump(2) + "\n" : names);
  return ExitStatus::kSuccess;
}

}  // namespace

Subcommand ListCommand() {
  const auto given = std::make_shared<ListArguments>();
  return {.name = "list",
          .summary = "List the stored cases",
          .options = {ListOption("globs", given->globs, "GLOB", "Only the cases that match")
                          .Offering(StoredCaseNames),
                      FlagOption("--json", given->json, "Print JSON, with what each case tests")},
          .examples = {"gnomon list 'stencil.*'", "gnomon list --json"},
          .action = [given] { return List(*given); }};
}

}  // namespace gnomon
