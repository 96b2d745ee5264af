#include <algorithm>
#include <memory>
#include <utility>

#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"
#include "conformance/tools/report/report_files.h"
#include "conformance/tools/runner/device_run.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct RunArguments {
  Words cases{};
  RunSettings run{};
};

// With the goldens of a user's scenes, a scene that is named alone has one too.
std::vector<Case> SelectWithGoldens(const RunArguments& arguments) {
  const RunSettings& run = arguments.run;
  std::vector<Case> cases = Select(StoredCases(), arguments.cases);
  const bool own_goldens = run.goldens != StoredGoldensFolder();
  if (own_goldens || std::ranges::any_of(cases, &Case::HasGolden)) RequireGoldensFolder(run);
  if (!own_goldens) return cases;
  if (GoldenFolder(run.goldens).IsOfScenes()) {
    for (Case& each : cases) {
      if (each.origin != Origin::kFile) continue;
      each.origin = Origin::kFolder;
      if (!fs::path(each.name).has_parent_path()) each.name.insert(0, "./");
    }
  }
  if (std::ranges::count(cases, Origin::kFolder, &Case::origin) == 0) return cases;
  // A copy of our own goldens would leave the scenes unchecked, with no word of it.
  for (const std::string& argument : arguments.cases) {
    if (fs::is_directory(argument)) {
      GoldenFolder(run.goldens).UseForScenes(argument, /*update=*/false);
    }
  }
  return cases;
}

ExitStatus Run(const RunArguments& arguments) {
  const std::vector<Case> cases = SelectWithGoldens(arguments);
  CaseSupply supply{.count = cases.size(),
                    .has_goldens = std::ranges::any_of(cases, &Case::HasGolden),
                    .command = arguments.cases,
                    .claims = ReportClaims(cases)};
  supply.make = [&](std::size_t index) { return cases.at(index); };
  supply.command.insert(supply.command.begin(), "run");
  supply.command_of_case = [&](std::size_t index) { return Words{"run", cases.at(index).name}; };
  for (const Case& each : cases) {
    supply.identity += each.name + '\n';
    if (each.IsFile()) supply.inputs.push_back(each.name);
  }
  return StatusOf(RunOnDevice(arguments.run, supply));
}

}  // namespace

Subcommand RunCommand(const std::string& program) {
  const auto given = std::make_shared<RunArguments>();
  given->run.program = program;
  return {.name = "run",
          .summary = "Judge a device and write a report",
          .options = Joined({{ListOption("cases", given->cases, "CASE",
                                         "Globs, scenes, models, frame files or folders of "
                                         "scenes; by default all stored cases")
                                  .Offering(StoredCaseNames)},
                             RunOptions(given->run),
                             {GoldensOption(given->run)}}),
          .examples = {"gnomon run", "gnomon run 'stencil.*' --driver osmesa:softpipe",
                       "gnomon run --driver vulkan --expect-device RADV",
                       "gnomon run --driver d3d9 --dll-dir dxvk/x64",
                       "gnomon run room.json --out room-report", "gnomon run --inject F6",
                       "gnomon run --shard 2/4 --out shard-2",
                       "gnomon run --shuffle 7 --repeat 3 --fail-fast",
                       "gnomon run --baseline known.txt --update-baseline"},
          .action = [given] { return Run(*given); }};
}

}  // namespace gnomon
