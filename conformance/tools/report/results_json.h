#pragma once

#include <filesystem>
#include <string>
#include <string_view>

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

}  // namespace gnomon
