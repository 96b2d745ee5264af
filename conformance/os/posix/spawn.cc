#include "conformance/os/posix/spawn.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <system_error>

namespace gnomon {
namespace {

std::vector<char*> NullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& each) { return each.data(); });
  return pointers;
}

std::vector<std::string> EnvironmentWith(const std::map<std::string, std::string>& defaults) {
  std::vector<std::string> variables;
  for (char* const* variable = environ; *variable != nullptr; ++variable) {
    variables.emplace_back(*variable);
  }
  for (const auto& [name, value] : defaults) {
    if (std::getenv(name.c_str()) == nullptr)
      variables.push_back(fmt::format("{}={}", name, value));
  }
  return variables;
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  read.Reset(ends[0]);
  write.Reset(ends[1]);
}

pid_t Spawn(std::vector<std::string> command, const std::map<std::string, std::string>& defaults,
            const std::vector<int>& streams, pid_t group) {
  std::vector<std::string> environment = EnvironmentWith(defaults);
  const std::vector<char*> arguments = NullTerminated(command);
  const std::vector<char*> variables = NullTerminated(environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int target = STDIN_FILENO;
  for (const int stream : streams) posix_spawn_file_actions_adddup2(&actions, stream, target++);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);

  pid_t pid = 0;
  const int error = posix_spawnp(&pid, command.at(0).c_str(), &actions, &attributes,
                                 arguments.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
  }
  return pid;
}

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
