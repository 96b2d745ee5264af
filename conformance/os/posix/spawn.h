#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "conformance/os/posix/descriptor.h"

namespace gnomon {

// No program started later inherits either end.
struct Pipe {
  Pipe();

  Descriptor read;
  Descriptor write;
};

// Starts a program with this process's environment, and `defaults` for the variables that are not
// set in it. `streams` become its descriptors from 0. Group 0 is a new process group. Throws
// std::system_error.
pid_t Spawn(std::vector<std::string> command, const std::map<std::string, std::string>& defaults,
            const std::vector<int>& streams, pid_t group);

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

}  // namespace gnomon
