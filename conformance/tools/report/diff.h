#pragma once

#include <string>

#include "conformance/tools/report/run_report.h"

namespace gnomon {

struct RunDifference {
  std::string text{};  // Lines for the terminal.
  // The runs are complete, and give the same cases the same verdicts. Baselines play no part.
  bool same = true;
};

RunDifference Compare(const RunReport& before, const RunReport& after);

}  // namespace gnomon
