// The report as HTML, filled in from the sources in conformance/tools/web. docs/triage.md describes
// it.
#pragma once

#include <span>
#include <string>

#include "conformance/tools/report/run_report.h"

namespace gnomon {

// The text of index.html. It loads only what WritePictures wrote.
std::string Page(const RunReport& report);

struct MatrixColumn {
  const RunReport* report = nullptr;
  // Of that run's index.html and pictures, as a path from the matrix page's own folder.
  std::string folder{};
};

// Several devices side by side. A case that a run lacks has an empty cell.
std::string MatrixPage(std::span<const MatrixColumn> columns);

}  // namespace gnomon
