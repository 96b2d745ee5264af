#include "conformance/os/system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "conformance/os/posix/descriptor.h"

namespace gnomon {

std::optional<FileLock> TryToLock(const std::filesystem::path& path) {
  auto file = std::make_shared<Descriptor>(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // Some network file systems cannot lock, which is no reason to refuse them.
  if (flock(file->number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return std::nullopt;
  return file;
}

std::error_code WhyFolderIsUnwritable(const std::filesystem::path& path) {
  if (access((path / ".").c_str(), R_OK | W_OK | X_OK) == 0) return {};
  return {errno, std::generic_category()};
}

std::filesystem::path ProgramPath() { return std::filesystem::read_symlink("/proc/self/exe"); }

bool IsTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void PrepareStreams() {
  std::signal(SIGXFSZ, [](int /*number*/) {});  // Drivers would inherit SIG_IGN.
  // A closed stream's number would go to the next file or pipe, and our text with it.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

std::error_code StandardOutputError() {
  // The stream keeps no cause, so one more write asks for it. A sound stream gets an empty one.
  const bool failed = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
  const int error = write(STDOUT_FILENO, "\n", failed ? 1 : 0) < 0 ? errno : 0;
  if (!failed && error == 0) return {};
  return {error != 0 ? error : EIO, std::generic_category()};
}

}  // namespace gnomon
