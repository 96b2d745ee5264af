// The report as lines of text.
#pragma once

#include <string>

#include "conformance/report/run_report.h"

namespace gnomon {

// The verdict and its reasons; empty for a pass or an unsupported case that surprises nobody.
std::string CaseText(const CaseResult& result);

// The device and the summary.
std::string ClosingText(const RunReport& report);

}  // namespace gnomon
