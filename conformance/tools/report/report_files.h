// The files of a run: results.json, junit.xml, index.html and the page's images.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "conformance/run/output/output.h"
#include "conformance/run/runner.h"
#include "conformance/tools/report/run_report.h"

namespace gnomon {

inline constexpr const char* kPageFile = "index.html";

// All that a run of these cases may write, as claims of an OutputFolder.
std::vector<std::string> ReportClaims(const std::vector<Case>& cases);

// Gives `take` the PicturePath and the PNG file of each view of each finding.
void ForEachPicture(const std::string& case_name, const Evidence& evidence,
                    const std::function<void(const std::string&, const std::string&)>& take);

// Several threads may call this at once.
void WritePictures(const std::string& case_name, const Evidence& evidence, OutputFolder& folder);

void WriteReport(const RunReport& report, OutputFolder& folder);

// A test fails or has an error exactly if its case fails the run. Known failures are skipped. An
// interrupted run has one more test, with an error.
std::string JunitXml(const RunReport& report);

}  // namespace gnomon
