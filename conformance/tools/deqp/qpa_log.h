#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "conformance/os/system.h"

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
  Descriptor lock_;
  std::uintmax_t whole_bytes_ = 0;
};

}  // namespace gnomon
