#pragma once

#include <string>

#include "conformance/report/run_report.h"

namespace gnomon {

// The text of index.html: page.html and page.css, filled in. It loads only the pictures.
std::string Page(const RunReport& report);

}  // namespace gnomon
