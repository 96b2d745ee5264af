// The report as lines of text.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "conformance/tools/report/run_report.h"

namespace gnomon {

// The verdict and its reasons; empty for a pass or an unsupported case that surprises nobody.
std::string CaseText(const CaseResult& result);

// The device and the summary.
std::string ClosingText(const RunReport& report);

// Where the page is, in the folder that was written.
std::string PageLine(const std::string& folder);

// Counts finished work on standard error. A terminal gets one line that is redrawn; a log gets a
// plain line now and then.
class Progress {
 public:
  Progress(std::optional<std::size_t> total, std::string unit);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { Erase(); }

  void Advance();

  // Prints clear of the count.
  void Print(std::ostream& stream, std::string_view text);

  // Leaves the count as a line of its own.
  void Finish();

 private:
  std::string Line() const;
  void Erase();

  std::optional<std::size_t> total_;
  std::string unit_;
  bool on_terminal_;
  bool showing_ = false;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
};

}  // namespace gnomon
