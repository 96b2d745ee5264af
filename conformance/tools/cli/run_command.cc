#include <algorithm>
#include <memory>
#include <utility>

#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/device_run.h"
#include "conformance/tools/report/report_files.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct RunArguments {
  Words cases{};
  RunSettings run{};
};

bool IsScene(const Case& each) { return each.name.find('/') != std::string::npos; }

// With the goldens of a user's scenes, a scene that is named alone has one too.
Selection SelectWithGoldens(const RunArguments& arguments) {
  const RunSettings& run = arguments.run;
  Selection selection = Select(StoredCases(), arguments.cases);
  const bool own_goldens = run.goldens != StoredGoldensFolder();
  if (own_goldens || !selection.stored.empty()) RequireGoldensFolder(run);
  if (!own_goldens) return selection;
  if (GoldenFolder(run.goldens).IsOfScenes()) {
    for (Case& each : std::exchange(selection.files, {})) {
      if (!IsScene(each)) each.name.insert(0, "./");
      selection.stored.push_back(std::move(each));
    }
  }
  if (std::ranges::none_of(selection.stored, IsScene)) return selection;
  // A copy of our own goldens would leave the scenes unchecked, with no word of it.
  for (const std::string& argument : arguments.cases) {
    if (fs::is_directory(argument)) {
      GoldenFolder(run.goldens).UseForScenes(argument, /*update=*/false);
    }
  }
  return selection;
}

ExitStatus Run(const RunArguments& arguments) {
  const Selection selection = SelectWithGoldens(arguments);
  CaseSupply supply{.count = CaseCount(selection),
                    .stored = selection.stored.size(),
                    .command = arguments.cases,
                    .claims = ReportClaims(selection)};
  supply.make = [&](std::size_t index) { return CaseAt(selection, index).source; };
  supply.command.insert(supply.command.begin(), "run");
  supply.command_of_case = [&](std::size_t index) { return Words{"run", supply.make(index).name}; };
  for (std::size_t i = 0; i < CaseCount(selection); ++i) {
    const std::string name = supply.make(i).name;
    supply.identity += name + '\n';
    if (std::error_code absent; fs::is_regular_file(name, absent)) supply.inputs.push_back(name);
  }
  return RunOnDevice(arguments.run, supply);
}

}  // namespace

Subcommand RunCommand(const std::string& program) {
  const auto given = std::make_shared<RunArguments>();
  given->run.program = program;
  return {.name = "run",
          .summary = "Judge a device and write a report",
          .options = Joined({{ListOption("cases", given->cases, "CASE",
                                         "Globs, scenes, models, frame files or folders of "
                                         "scenes; by default all stored cases")},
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
