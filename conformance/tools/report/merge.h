// Saved runs: merged into one report for each device, or compared.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/run_report.h"

namespace gnomon {

struct MergedRun {
  RunReport report{};
  std::vector<const SavedRun*> parts{};
};

// One for each device, in the order of its first run. A device's runs are all the shards of one
// run, or whole runs that share no case. Throws InputError otherwise, and for a partial run.
std::vector<MergedRun> Merge(std::span<const SavedRun> runs);

// Writes one device's report into the folder, or each of several into a subfolder, below a matrix
// page. Returns the number of cases whose pictures were not found beside their results.
std::size_t WriteMerged(std::span<const MergedRun> devices, const std::string& folder);

struct RunDifference {
  std::string text{};  // Lines for the terminal.
  // The runs are complete, and give the same cases the same verdicts. Baselines play no part.
  bool same = true;
};

RunDifference DifferenceOf(const RunReport& before, const RunReport& after);

}  // namespace gnomon
