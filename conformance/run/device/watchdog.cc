#include "conformance/run/device/watchdog.h"

#include <sys/wait.h>

#include "conformance/run/device/spawn.h"

namespace gnomon {

Watchdog::Watchdog(const std::string& script, const std::vector<std::string>& arguments,
                   const Descriptor& held) {
  std::vector<std::string> command{
      "/bin/sh", "-c", "trap '' HUP INT QUIT TERM; exec >/dev/null 2>&1; read line; " + script,
      "gnomon-watchdog"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  std::vector<int> streams{lifeline_.read.number(), STDOUT_FILENO, STDERR_FILENO};
  if (held.open()) streams.push_back(held.number());
  shell_ = Spawn(command, {}, streams, 0);
}

Watchdog::~Watchdog() {
  lifeline_.write.Reset();
  while (waitpid(shell_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace gnomon
