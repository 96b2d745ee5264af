#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/run/device/descriptor.h"
#include "conformance/run/device/watchdog.h"

namespace gnomon {

// A program on three pipes. No call blocks past its deadline, and nothing in the program's process
// group outlives this object or this process.
class ChildProcess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;
  enum class Outcome : std::uint8_t { kDone, kEnded, kTimedOut };

  // The program gets this process's environment, and `defaults` for the variables that are not set
  // in it. Throws std::system_error.
  ChildProcess(const std::vector<std::string>& command,
               const std::map<std::string, std::string>& defaults);
  ~ChildProcess();

  // Writes `input` and appends the program's output to `output`, until all is written and
  // `complete` is true. That is called as output arrives, and may throw.
  Outcome Exchange(std::string_view input, std::string& output,
                   const std::function<bool()>& complete, Deadline deadline);

  // Closes the program's input, and gives it until the deadline to end.
  void Dismiss(Deadline deadline);

  // Asks the program to end, so that it can tidy up.
  void Terminate();

  // After kEnded, a phrase such as "exited with status 3".
  std::string Ending() const;
  bool Succeeded() const { return status_ == 0; }

  // What the program wrote to standard error since the last call. A flood loses its middle.
  std::string TakeLog();

 private:
  pid_t Start(const std::vector<std::string>& command,
              const std::map<std::string, std::string>& defaults) const;
  void KillGroup() const;
  bool HasEnded();
  bool ReadLog();

  // The read end stays open here too, so that writing to a dead program raises no SIGPIPE.
  Pipe input_;
  Pipe output_;
  Pipe errors_;
  Watchdog watchdog_;
  pid_t pid_;
  std::optional<int> status_;
  std::string log_;
  std::size_t left_out_ = 0;
};

}  // namespace gnomon
