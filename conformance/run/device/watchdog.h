#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "conformance/run/device/descriptor.h"

namespace gnomon {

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
  pid_t group() const { return shell_; }

 private:
  Pipe lifeline_;
  pid_t shell_ = 0;
};

}  // namespace gnomon
