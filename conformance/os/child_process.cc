#include "conformance/os/child_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <utility>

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

// Starts a program with this process's environment, and `defaults` for the variables that are not
// set in it. `streams` become its descriptors from 0. Group 0 is a new process group. Throws
// std::system_error.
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

constexpr std::size_t kLogHalf = 1 << 15;

// For when this process is killed. On SIGTERM, Xvfb removes its socket and a wrapper such as
// `timeout` ends what it started.
constexpr const char* kEndGroup = "kill -s TERM 0; sleep 1; kill -s KILL 0";

// Appends one block, if there is one to be had without waiting. Closes the source at its end.
bool ReadBlock(Descriptor& source, std::string& bytes) {
  if (!source.open()) return false;
  std::array<char, 1 << 16> block;
  const ssize_t count = read(source.number(), block.data(), block.size());
  if (count == 0) source.Reset();
  if (count > 0) bytes.append(block.data(), count);
  return count > 0;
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

std::vector<std::string> InShell(const std::string& line) { return {"/bin/sh", "-c", line}; }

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

ChildProcess::ChildProcess(const std::vector<std::string>& command,
                           const std::map<std::string, std::string>& defaults)
    : watchdog_(kEndGroup), pid_(Start(command, defaults)) {
  output_.write.Reset();
  errors_.write.Reset();
  for (const Descriptor* end : {&input_.write, &output_.read, &errors_.read}) {
    fcntl(end->number(), F_SETFL, O_NONBLOCK);
  }
}

ChildProcess::~ChildProcess() {
  KillGroup();
  if (HasEnded()) return;
  kill(pid_, SIGKILL);  // It may have left the group.
  // A process that is stuck in a hung GPU's kernel driver does not die, and must not hold us.
  Dismiss(std::chrono::steady_clock::now() + std::chrono::seconds(5));
}

ChildProcess::Outcome ChildProcess::Exchange(std::string_view input, std::string& output,
                                             const std::function<bool()>& complete,
                                             Deadline deadline) {
  while (true) {
    // Asked first, so that whatever the program wrote before its end is still read.
    const bool ended = HasEnded();
    const bool received = ReadBlock(output_.read, output);
    ReadLog();
    input.remove_prefix(Offer(input));
    if (complete() && input.empty()) return Outcome::kDone;
    if (ended && !received) return Outcome::kEnded;
    if (std::chrono::steady_clock::now() >= deadline) return Outcome::kTimedOut;

    // The pipes do not show an end while something that the program started still holds them, so
    // the wait is short. It is shortest when the end is likely.
    std::array<pollfd, 3> events{{{output_.read.number(), POLLIN, 0},
                                  {errors_.read.number(), POLLIN, 0},
                                  {input.empty() ? -1 : input_.write.number(), POLLOUT, 0}}};
    poll(events.data(), events.size(), output_.read.open() ? 50 : 1);
  }
}

std::size_t ChildProcess::Offer(std::string_view input) const {
  if (input.empty()) return 0;
  return std::max<ssize_t>(write(input_.write.number(), input.data(), input.size()), 0);
}

void ChildProcess::Dismiss(Deadline deadline) {
  input_.write.Reset();
  std::string ignored;
  const auto never = [&] {
    ignored.clear();
    return false;
  };
  Exchange({}, ignored, never, deadline);
}

void ChildProcess::Terminate() {
  if (!HasEnded()) kill(pid_, SIGTERM);
}

std::string ChildProcess::Ending() const {
  const int status = *status_;
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

std::string ChildProcess::TakeLog() {
  constexpr int kBlocksInAFullPipe = 16;
  for (int block = 0; block < kBlocksInAFullPipe && ReadLog(); ++block) {
  }
  if (left_out_ > 0) log_.insert(kLogHalf, fmt::format("\n[{} bytes left out]\n", left_out_));
  left_out_ = 0;
  return std::exchange(log_, {});
}

int ChildProcess::Start(const std::vector<std::string>& command,
                        const std::map<std::string, std::string>& defaults) const {
  try {
    return Spawn(command, defaults,
                 {input_.read.number(), output_.write.number(), errors_.write.number()},
                 watchdog_.group());
  } catch (const std::system_error&) {
    KillGroup();  // Or the watchdog would take its second.
    throw;
  }
}

void ChildProcess::KillGroup() const { kill(-watchdog_.group(), SIGKILL); }

bool ChildProcess::HasEnded() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) != 0) status_ = status;
  return status_.has_value();
}

bool ChildProcess::ReadLog() {
  const bool received = ReadBlock(errors_.read, log_);
  const std::size_t excess = log_.size() - std::min(log_.size(), 2 * kLogHalf);
  if (excess > 0) log_.erase(kLogHalf, excess);
  left_out_ += excess;
  return received;
}

}  // namespace gnomon
