// --baseline and --update-baseline. The functions throw InputError.
#pragma once

#include <optional>
#include <string>

#include "conformance/run/baseline.h"
#include "conformance/tools/cli/grammar.h"
#include "conformance/tools/report/output_folder.h"
#include "conformance/tools/report/run_report.h"

namespace gnomon {

struct BaselineChoice {
  std::string file{};
  bool update = false;
};

Options BaselineOptions(BaselineChoice& choice);

// None without the option. For an update the file need not exist, and may lie in the report's
// folder.
std::optional<Baseline> ReadBaseline(const BaselineChoice& choice, const OutputFolder& report);

// If an update is asked for, records the verdicts. It then holds the report to the new baseline, as
// the next run's will be.
void UpdateBaseline(const BaselineChoice& choice, RunReport& report);

}  // namespace gnomon
