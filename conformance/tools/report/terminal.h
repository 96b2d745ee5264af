// The report as lines of text: a few cases as they come, then the causes, the device, the summary
// and the next command.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "conformance/tools/report/causes.h"
#include "conformance/tools/report/run_report.h"

namespace gnomon {

enum class Verbosity : std::uint8_t {
  kQuiet,    // The summary and the next command.
  kBrief,    // No more than a screen or so, however many cases fail.
  kVerbose,  // Every case that does not simply pass, and every cause.
};

// Whether standard output is a terminal, and NO_COLOR is unset or empty.
bool ColorIsWanted();

// The text of one device's run. Its user prints it.
class RunText {
 public:
  explicit RunText(Verbosity verbosity, bool color = ColorIsWanted())
      : verbosity_(verbosity), color_(color) {}

  // The verdict and its reasons, if the case is among the first to show a cause; otherwise empty.
  std::string OfCase(const CaseResult& result);

  // The causes, the device and the summary. `next` is not said twice.
  std::string OfRun(const RunReport& report, const std::string& next = "") const;

  // The causes that an update of the baseline is about to accept, after which OfRun omits them.
  std::string OfAccepted(const RunReport& report) const;

  // Where the page is, in the folder that was written, and the next command if there is one.
  std::string LastLines(const std::string& folder, const std::string& next) const;

 private:
  bool IsToShow(const CaseResult& result);
  std::string Tinted(std::string_view tint, const std::string& text) const;
  std::string Heading(const CauseGroup& group, const std::string& title) const;
  std::string GroupLines(const RunReport& report, const CauseGroup& group, bool in_full,
                         const std::string& next) const;
  std::string CauseLines(const RunReport& report, const std::string& next) const;
  std::string SummaryLines(const RunReport& report) const;

  Verbosity verbosity_;
  bool color_;
  std::set<std::string> shown_;  // The cases, by name.
  std::set<std::string> causes_shown_;
  // Warnings and known failures are counted apart, so that they cannot crowd out a new failure.
  int new_failures_shown_ = 0;
  int others_shown_ = 0;
};

}  // namespace gnomon
