#pragma once

#include <string>

#include "conformance/tools/report/run_report.h"

namespace gnomon {

// A test fails or has an error exactly if its case fails the run. Known failures are skipped. An
// interrupted run has one more test, with an error.
std::string JunitXml(const RunReport& report);

}  // namespace gnomon
