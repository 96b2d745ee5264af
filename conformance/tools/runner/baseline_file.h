// The file that --baseline names. The functions throw InputError.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conformance/run/baseline.h"
#include "conformance/run/output/output.h"
#include "conformance/tools/report/run_report.h"
#include "conformance/tools/report/terminal.h"

namespace gnomon {

struct BaselineChoice {
  std::string file{};
  bool update = false;
};

// None if no file is chosen, or if an update is to make it. It may then lie in the report's folder.
std::optional<Baseline> ReadBaseline(const BaselineChoice& choice, const OutputFolder& report);

// If an update is asked for, prints what it accepts and records it. It then holds the report to
// the new baseline, as the next run's will be, and returns a line that says what was done.
std::string UpdateBaseline(const BaselineChoice& choice, const RunText& shown, RunReport& report);

// The command that records the verdicts of the run that the words ask for; empty with no baseline.
std::string UpdatingCommand(const BaselineChoice& choice, const RunReport& report,
                            std::vector<std::string> words);

}  // namespace gnomon
