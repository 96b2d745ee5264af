// The files of a run: results.json, junit.xml, index.html and the page's images.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/run/output/output.h"
#include "conformance/run/runner.h"
#include "conformance/tools/report/run_report.h"

namespace gnomon {

// The text of results.json, which docs/results.schema.json specifies.
std::string ResultsJson(const RunReport& report);

// A run that is read back from its results.json.
struct SavedRun {
  std::string path{};              // As the user gave it.
  std::filesystem::path folder{};  // That holds its pictures.
  RunReport report{};
};

// From a report's folder, or its results.json under any name. Throws InputError with the file, the
// place and the cause.
SavedRun ReadSavedRun(const std::string& path);

// The inverse of ResultsJson. Throws InputError with the place and the cause.
RunReport ParseResults(std::string_view text);

// The report as HTML, filled in from the sources in conformance/tools/web. docs/triage.md describes
// it.

// The text of index.html. It loads only what WritePictures wrote.
std::string Page(const RunReport& report);

struct MatrixColumn {
  const RunReport* report = nullptr;
  // Of that run's index.html and pictures, as a path from the matrix page's own folder.
  std::string folder{};
};

// Several devices side by side. A case that a run lacks has an empty cell.
std::string MatrixPage(std::span<const MatrixColumn> columns);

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
