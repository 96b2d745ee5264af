// Runs cases as a dEQP binary does: one at a time, each between two lines of output.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "conformance/os/system.h"
#include "conformance/run/runner.h"
#include "conformance/tools/report/run_report.h"

namespace gnomon {

// How a case ended, in dEQP's terms.
struct DeqpResult {
  std::string status{};  // Such as "NotSupported".
  std::string reason{};
  std::vector<std::string> texts{};
};

// dEQP's log. Each case is flushed as it is added, since a runner may kill the process at any time.
// All functions throw InputError.
class QpaLog {
 public:
  explicit QpaLog(std::filesystem::path path);

  void Add(const std::string& name, const DeqpResult& result);
  void End();

 private:
  void Append(const std::string& text);

  std::filesystem::path path_;
  std::ofstream file_;
  FileLock lock_;
  std::uintmax_t whole_bytes_ = 0;
};

struct DeqpSession {
  std::span<const Case> catalogue{};
  std::filesystem::path log_file{};  // Pictures go beside it, where a report has them.
  RunReport about{};                 // The device, and how a case is repeated.
};

// The names are from ChosenNames. Returns whether none failed. Throws InputError or Interrupted.
bool RunDeqpSession(const DeqpSession& session, std::span<const std::string> names,
                    const GoldenFolder& goldens, const DeviceUnderTest& device, std::ostream& out);

}  // namespace gnomon
