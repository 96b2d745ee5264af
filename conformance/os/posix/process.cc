#include "conformance/os/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <optional>
#include <system_error>

#include "conformance/os/posix/spawn.h"

namespace gnomon {

std::vector<std::string> InShell(const std::string& line) { return {"/bin/sh", "-c", line}; }

struct Process::Parts {
  // The read end stays open here too, so that writing to a dead program raises no SIGPIPE.
  Pipe input;
  Pipe output;
  Pipe errors;
  // For when this process is killed. On SIGTERM, Xvfb removes its socket and a wrapper such as
  // `timeout` ends what it started.
  Watchdog watchdog{"kill -s TERM 0; sleep 1; kill -s KILL 0"};
  pid_t pid = 0;
  std::optional<int> status;

  void KillGroup() const { kill(-watchdog.group(), SIGKILL); }
};

Process::Process(const std::vector<std::string>& command,
                 const std::map<std::string, std::string>& defaults)
    : parts_(std::make_unique<Parts>()) {
  auto& [input, output, errors, watchdog, pid, status] = *parts_;
  try {
    pid = Spawn(command, defaults,
                {input.read.number(), output.write.number(), errors.write.number()},
                watchdog.group());
  } catch (const std::system_error&) {
    parts_->KillGroup();  // Or the watchdog would take its second.
    throw;
  }
  output.write.Reset();
  errors.write.Reset();
  for (const Descriptor* end : {&input.write, &output.read, &errors.read}) {
    fcntl(end->number(), F_SETFL, O_NONBLOCK);
  }
}

Process::~Process() = default;

bool Process::Read(Stream stream, std::string& bytes) {
  Descriptor& source = (stream == Stream::kOutput ? parts_->output : parts_->errors).read;
  if (!source.open()) return false;
  std::array<char, kBlockBytes> block;
  const ssize_t count = read(source.number(), block.data(), block.size());
  if (count == 0) source.Reset();
  if (count > 0) bytes.append(block.data(), count);
  return count > 0;
}

std::size_t Process::Offer(std::string_view input) {
  if (input.empty()) return 0;
  return std::max<ssize_t>(write(parts_->input.write.number(), input.data(), input.size()), 0);
}

void Process::CloseInput() { parts_->input.write.Reset(); }

// The pipes do not show an end while something that the program started still holds them, so the
// wait is shortest when the end is likely.
void Process::Wait(bool for_room) {
  std::array<pollfd, 3> events{{{parts_->output.read.number(), POLLIN, 0},
                                {parts_->errors.read.number(), POLLIN, 0},
                                {for_room ? parts_->input.write.number() : -1, POLLOUT, 0}}};
  poll(events.data(), events.size(), parts_->output.read.open() ? kWaitMilliseconds : 1);
}

bool Process::HasEnded() {
  int status = 0;
  if (!parts_->status && waitpid(parts_->pid, &status, WNOHANG) != 0) parts_->status = status;
  return parts_->status.has_value();
}

std::string Process::Ending() const {
  const int status = *parts_->status;
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

bool Process::Succeeded() const { return parts_->status == 0; }

void Process::Terminate() {
  if (!HasEnded()) kill(parts_->pid, SIGTERM);
}

void Process::Kill() {
  parts_->KillGroup();
  if (!HasEnded()) kill(parts_->pid, SIGKILL);  // It may have left the group.
}

}  // namespace gnomon
