// The files of a run: results.json, junit.xml, index.html and the page's images.
#pragma once

#include <string>
#include <vector>

#include "conformance/run/runner.h"
#include "conformance/tools/report/output_folder.h"
#include "conformance/tools/report/run_report.h"

namespace gnomon {

inline constexpr const char* kPageFile = "index.html";

// All that a run of these cases may write, as claims of an OutputFolder.
std::vector<std::string> ReportClaims(const Selection& selection);

// Several threads may call this at once.
void WritePictures(const std::string& case_name, const Evidence& evidence, OutputFolder& folder);

void WriteReport(const RunReport& report, OutputFolder& folder);

}  // namespace gnomon
