#pragma once

#include <string>

#include "conformance/tools/report/run_report.h"

namespace gnomon {

// The text of results.json, which docs/results.schema.json specifies.
std::string ResultsJson(const RunReport& report);

}  // namespace gnomon
