#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "conformance/os/child_process.h"

namespace gnomon {

// Runs a program to its end: its standard output, its standard error, then how it ended.
inline std::string TranscriptOf(const std::vector<std::string>& command) {
  ChildProcess process(command, {});
  std::string output;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(5);
  const auto outcome = process.Exchange({}, output, [] { return false; }, deadline);
  output += process.TakeLog();
  return output + (outcome == ChildProcess::Outcome::kEnded ? process.Ending() : "timed out");
}

}  // namespace gnomon
