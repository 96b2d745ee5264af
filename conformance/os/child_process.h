#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/os/system.h"

namespace gnomon {

// No program started later inherits either end.
struct Pipe {
  Pipe();

  Descriptor read;
  Descriptor write;
};

// The command that has the system's shell run a line of the user's.
std::vector<std::string> InShell(const std::string& line);

// Runs a shell script when this object ends, or when this process does, even by SIGKILL. The shell
// leads a process group of its own, out of Ctrl-C's reach, and waits for the end of a pipe that
// only this process holds.
class Watchdog {
 public:
  // The script gets `arguments` from $1. A lock on `held` lasts until it is done.
  explicit Watchdog(const std::string& script, const std::vector<std::string>& arguments = {},
                    const Descriptor& held = Descriptor());

  // Waits for the script.
  ~Watchdog();

  // No other group can have this id while the object lives.
  int group() const { return shell_; }

 private:
  Pipe lifeline_;
  int shell_ = 0;
};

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

  // Writes as much as the pipe takes without waiting, and returns its size.
  std::size_t Offer(std::string_view input) const;

  void CloseInput() { input_.write.Reset(); }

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
  int Start(const std::vector<std::string>& command,
            const std::map<std::string, std::string>& defaults) const;
  void KillGroup() const;
  bool HasEnded();
  bool ReadLog();

  // The read end stays open here too, so that writing to a dead program raises no SIGPIPE.
  Pipe input_;
  Pipe output_;
  Pipe errors_;
  Watchdog watchdog_;
  int pid_;
  std::optional<int> status_;
  std::string log_;
  std::size_t left_out_ = 0;
};

}  // namespace gnomon
