// The report as lines of text.
#pragma once

#include <string>

#include "conformance/tools/report/run_report.h"

namespace gnomon {

// The verdict and its reasons; empty for a pass or an unsupported case that surprises nobody.
std::string CaseText(const CaseResult& result);

// The device and the summary.
std::string ClosingText(const RunReport& report);

// Where the page is, in the folder that was written.
std::string PageLine(const std::string& folder);

}  // namespace gnomon
