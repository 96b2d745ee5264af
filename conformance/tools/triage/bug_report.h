// The folder that is attached to a bug.
#pragma once

#include <string>
#include <vector>

#include "conformance/run/device/identity.h"
#include "conformance/run/output/output.h"
#include "conformance/tools/triage/explanation.h"
#include "conformance/tools/triage/reduction.h"
#include "conformance/tools/triage/repro_program.h"
#include "conformance/tools/triage/repro_trace.h"
#include "drivers/protocol/device_info.h"

namespace gnomon {

inline constexpr const char* kReducedFrameFile = "frame.json";

struct BugReport {
  std::string case_name{};
  std::string original_size{};  // From SizeText.
  std::string driver{};
  DeviceInfo device{};
  std::string injected{};  // The fault, if any.
  Environment environment{};
  std::string known_cause{};  // Of the original, from our own baseline of the device.
  Reduction reduction{};
  bool repeats = true;  // The reduced frame fails alike in a new driver process.
  Explanation explanation{};
  std::vector<std::string> diagnosis{};
  std::vector<std::vector<std::string>> commands{};  // The words of each that repeats it.
  ReproProgram program{};
  ReproTrace trace{};
};

// Such as "2 draws, 3 triangles, 6 commands, 8x8".
std::string SizeText(const Frame& frame);

// The lines to paste. All that a user or a device wrote is inside code blocks that it cannot end.
std::string Markdown(const BugReport& report);

std::vector<std::string> BugReportClaims();
void WriteBugReport(const BugReport& report, OutputFolder& folder);

}  // namespace gnomon
