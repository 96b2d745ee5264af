#include "conformance/cli/report_command.h"

#include <filesystem>
#include <iostream>
#include <set>

#include "conformance/cli/run_command.h"
#include "conformance/report/diff.h"
#include "conformance/report/merge.h"
#include "conformance/report/report_files.h"
#include "conformance/report/terminal.h"

namespace gnomon {

ExitStatus MergeCommand(const MergeOptions& options) {
  std::vector<SavedRun> runs;
  runs.reserve(options.runs.size());
  for (const std::string& path : options.runs) runs.push_back(ReadSavedRun(path));
  const std::vector<MergedRun> devices = Merge(runs);
  if (const std::size_t cases = WriteMerged(devices, options.out); cases > 0) {
    std::cerr << "gnomon: warning: the pictures of " << cases
              << " cases are not beside their results.json\n";
  }

  std::set<Verdict> outcomes;
  for (const MergedRun& device : devices) {
    for (const CaseResult& result : device.report.cases) {
      if (devices.size() == 1 || result.FailsRun()) std::cout << CaseText(result);
    }
    std::cout << ClosingText(device.report);
    outcomes.insert(device.report.Outcome());
  }
  std::cout << "Report:  " << (std::filesystem::canonical(options.out) / kPageFile).string()
            << '\n';
  for (const Verdict outcome : {Verdict::kError, Verdict::kFail, Verdict::kUnsupported}) {
    if (outcomes.contains(outcome)) return StatusOf(outcome);
  }
  return ExitStatus::kSuccess;
}

ExitStatus DiffCommand(const DiffOptions& options) {
  const SavedRun before = ReadSavedRun(options.before);
  const RunDifference difference = Compare(before.report, ReadSavedRun(options.after).report);
  std::cout << difference.text;
  return difference.same ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

}  // namespace gnomon
