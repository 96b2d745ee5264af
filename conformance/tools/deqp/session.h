// Runs cases as a dEQP binary does: one at a time, each between two lines of output.
#pragma once

#include <filesystem>
#include <ostream>
#include <span>
#include <string>

#include "conformance/run/runner.h"
#include "conformance/tools/report/run_report.h"

namespace gnomon {

struct DeqpSession {
  std::span<const Case> catalogue{};
  std::filesystem::path log_file{};  // Pictures go beside it, where a report has them.
  RunReport about{};                 // The device, and how a case is repeated.
};

// The names are from ChosenNames. Returns whether none failed. Throws InputError or Interrupted.
bool RunDeqpSession(const DeqpSession& session, std::span<const std::string> names,
                    const GoldenFolder& goldens, const DeviceUnderTest& device, std::ostream& out);

}  // namespace gnomon
