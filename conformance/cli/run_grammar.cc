#include <cstdlib>

#include "conformance/cli/deqp_command.h"
#include "conformance/cli/grammar.h"
#include "conformance/cli/report_command.h"
#include "conformance/cli/run_command.h"
#include "conformance/run/schedule.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

void AddReport(CLI::App& app, Action& action) {
  CLI::App* report = app.add_subcommand("report", "Merge or compare the reports of runs");
  report->require_subcommand(1);
  report->footer("Examples:\n  gnomon report merge shard-*\n  gnomon report diff old new");

  const auto [merge, merging] =
      AddCommand(*report, action, "merge", "Join shards into one report, and devices into a matrix",
                 MergeCommand);
  merge->add_option("runs", merging->runs, "Report folders, or their results.json")
      ->type_name("RUN")
      ->required();
  AddText(*merge, "--out", merging->out, "DIR", "For the merged report");
  merge->footer(
      "Examples:\n  gnomon report merge shard-* --out report\n  gnomon report merge gl vulkan "
      "--out matrix");

  const auto [diff, diffing] =
      AddCommand(*report, action, "diff", "List the verdicts that differ; exit with 1 if any does",
                 DiffCommand);
  AddText(*diff, "old", diffing->before, "RUN", "A report folder, or its results.json")->required();
  AddText(*diff, "new", diffing->after, "RUN", "Another")->required();
  diff->footer("Example:\n  gnomon report diff last-week gnomon-out");
}

}  // namespace

void AddDeviceOptions(CLI::App& command, DeviceChoice& choice, const std::string& by_default) {
  CLI::Option* driver = AddText(command, "--driver", choice.driver, "NAME",
                                "A name from `gnomon devices`; by default " + by_default);
  AddText(command, "--driver-command", choice.command, "COMMAND",
          "A shell command that starts a driver of your own")
      ->excludes(driver);
  AddText(command, "--dll-dir", choice.dll_folder, "DIR",
          "Test the Direct3D or OpenGL DLLs in this folder, such as DXVK's")
      ->needs(driver);
  AddText(command, "--expect-device", choice.expected, "REGEX",
          "Exit with 125 unless the renderer, version or library matches");
  command.add_option("--timeout", choice.timeout_seconds, "The driver's time for each frame")
      ->type_name("SECONDS")
      ->capture_default_str()
      ->check([](const std::string& text) {
        const double seconds = std::strtod(text.c_str(), nullptr);
        return seconds > 0 && seconds <= 1e6 ? "" : "must be above 0 and at most 1000000";
      });
}

void AddRunOptions(CLI::App& command, RunOptions& options) {
  AddDeviceOptions(command, options.device, "the best device here");
  AddText(command, "--out", options.out, "DIR", "For results.json, junit.xml and index.html");
  AddText(command, "--goldens", options.goldens, "DIR", "The oracle's stored results");
  CLI::Option* baseline = AddText(command, "--baseline", options.baseline, "FILE",
                                  "Fail only on changes from these verdicts");
  CLI::Option* inject = AddText(command, "--inject", options.inject, "FAULT",
                                "Put a fault from `gnomon faults` in front of the device");
  command.add_flag("--update-baseline", options.update_baseline, "Record this run's verdicts")
      ->needs(baseline)
      ->excludes(inject);
  command
      .add_option("--jobs", options.jobs,
                  "Driver processes; by default several for a software device")
      ->type_name("N")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--no-diagnosis", options.no_diagnosis, "Do not look for the cause of failures");
  AddText(command, "--shard", options.shard, "I/N", "Run the Ith of N parts; I counts from 1")
      ->excludes("--update-baseline");
  command.add_flag("--fail-fast", options.fail_fast, "Stop at the first case that fails the run")
      ->excludes("--update-baseline");
  command.add_option("--repeat", options.repeat, "Replay each case N times; a flaky one fails")
      ->type_name("N")
      ->check(CLI::Range(1, 100'000));
  // As text, since CLI11 takes 010 for octal and a number that is too large for the largest.
  command
      .add_option_function<std::string>(
          "--shuffle", [&options](const std::string& text) { options.shuffle = ParseSeed(text); },
          "Run the cases in the order that this number gives")
      ->type_name("SEED");
}

void AddRunCommands(CLI::App& app, Action& action, const std::string& program) {
  const auto [command, options] =
      AddCommand(app, action, "run", "Judge a device and write a report", RunCommand);
  options->program = program;
  command
      ->add_option("cases", options->cases,
                   "Globs, SCENE.json, FRAME.json or folders of scenes; by default all")
      ->type_name("CASE");
  AddRunOptions(*command, *options);
  command->footer(R"(Examples:
  gnomon run
  gnomon run 'stencil.*' --driver osmesa:softpipe
  gnomon run --driver vulkan --expect-device RADV
  gnomon run --driver d3d9 --dll-dir dxvk/x64
  gnomon run room.json --out room-report
  gnomon run --inject F6
  gnomon run --shard 2/4 --out shard-2
  gnomon run --shuffle 7 --repeat 3 --fail-fast
  gnomon run --baseline known.txt --update-baseline)");
  AddReport(app, action);
}

RunOptions ParseDeqpOptions(const DeqpArguments& arguments, const std::string& program) {
  RunOptions options{.program = program};
  CLI::App app;
  app.set_help_flag();
  AddDeviceOptions(app, options.device, "");
  AddText(app, "--goldens", options.goldens, "DIR", "");
  AddText(app, "--inject", options.inject, "FAULT", "");
  try {
    app.parse(std::vector(arguments.others.rbegin(), arguments.others.rend()));
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) +
                     "; as a dEQP binary, gnomon takes --goldens, --inject and the device options "
                     "of `gnomon run --help`");
  }
  return options;
}

}  // namespace gnomon
