#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "conformance/os/process.h"

namespace gnomon {

// A conversation with a Process. No call blocks past its deadline.
class ChildProcess : private Process {
 public:
  using Deadline = std::chrono::steady_clock::time_point;
  enum class Outcome : std::uint8_t { kDone, kEnded, kTimedOut };

  using Process::Process;
  ~ChildProcess();

  // Writes `input` and appends the program's output to `output`, until all is written and
  // `complete` is true. That is called as output arrives, and may throw.
  Outcome Exchange(std::string_view input, std::string& output,
                   const std::function<bool()>& complete, Deadline deadline);

  // Closes the program's input, and gives it until the deadline to end.
  void Dismiss(Deadline deadline);

  using Process::CloseInput;
  using Process::Ending;
  using Process::Offer;
  using Process::Succeeded;
  using Process::Terminate;

  // What the program wrote to standard error since the last call. A flood loses its middle.
  std::string TakeLog();

 private:
  bool ReadLog();

  std::string log_;
  std::size_t left_out_ = 0;
};

}  // namespace gnomon
