#include <iostream>
#include <memory>
#include <set>

#include "conformance/os/interruption.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"
#include "conformance/tools/report/merge.h"
#include "conformance/tools/report/terminal.h"

namespace gnomon {
namespace {

struct ReportArguments {
  std::vector<std::string> runs{};  // To merge.
  std::string out = "gnomon-merged";
  std::string before{};  // To compare.
  std::string after{};
  std::string program{};
  Verbosity verbosity = Verbosity::kBrief;
};

ExitStatus MergeRuns(const ReportArguments& arguments) {
  std::vector<SavedRun> runs;
  runs.reserve(arguments.runs.size());
  for (const std::string& path : arguments.runs) {
    runs.push_back(ReadSavedRun(path));
    runs.back().report.program = arguments.program;
  }
  const std::vector<MergedRun> devices = Merge(runs);
  DeferInterruptions();
  if (const std::size_t cases = WriteMerged(devices, arguments.out); cases > 0) {
    std::cerr << "gnomon: warning: the pictures of " << cases
              << " cases are not beside their results.json\n";
  }

  std::set<Verdict> outcomes;
  std::string next;
  for (const MergedRun& device : devices) {
    RunText text(arguments.verbosity);
    if (&device != devices.data() && arguments.verbosity != Verbosity::kQuiet) std::cout << '\n';
    for (const CaseResult& result : device.report.cases) std::cout << text.OfCase(result);
    if (next.empty()) next = NextCommand(device.report);
    std::cout << text.OfRun(device.report, next);
    outcomes.insert(device.report.Outcome());
  }
  std::cout << RunText(arguments.verbosity).LastLines(arguments.out, next);
  for (const Verdict outcome : {Verdict::kError, Verdict::kFail, Verdict::kUnsupported}) {
    if (outcomes.contains(outcome)) return StatusOf(outcome);
  }
  return ExitStatus::kSuccess;
}

ExitStatus DiffRuns(const ReportArguments& arguments) {
  const SavedRun before = ReadSavedRun(arguments.before);
  const RunDifference difference =
      DifferenceOf(before.report, ReadSavedRun(arguments.after).report);
  std::cout << difference.text;
  return difference.same ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

}  // namespace

Subcommand ReportCommand(const std::string& program) {
  const auto given = std::make_shared<ReportArguments>();
  given->program = program;
  const Subcommand merge{
      .name = "merge",
      .summary = "Join shards into one report, and devices into a matrix",
      .options =
          Joined({{ListOption("runs", given->runs, "RUN", "Report folders, or their results.json")
                       .Required(),
                   TextOption("--out", given->out, "DIR", "For the merged report")},
                  VerbosityOptions(given->verbosity)}),
      .examples = {"gnomon report merge shard-* --out report",
                   "gnomon report merge gl vulkan --out matrix"},
      .action = [given] { return MergeRuns(*given); }};
  const Subcommand diff{
      .name = "diff",
      .summary = "List the verdicts that differ; exit with 1 if any does",
      .options = {TextOption("old", given->before, "RUN", "A report folder, or its results.json")
                      .Required(),
                  TextOption("new", given->after, "RUN", "Another").Required()},
      .examples = {"gnomon report diff last-week gnomon-out"},
      .action = [given] { return DiffRuns(*given); }};
  return {.name = "report",
          .summary = "Merge or compare the reports of runs",
          .examples = {merge.examples.front(), diff.examples.front()},
          .commands = {merge, diff}};
}

}  // namespace gnomon
