#include "drivers/common/standard_streams.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#ifndef _WIN32
#include <poll.h>

#include <cstdlib>
#include <thread>
#endif

namespace gnomon {

std::FILE* ClaimStandardOutput() {
#ifdef _WIN32
  _setmode(STDIN_FILENO, _O_BINARY);
  _setmode(STDOUT_FILENO, _O_BINARY);
  const int duplicate = dup(STDOUT_FILENO);
#else
  const int duplicate = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
#endif
  std::FILE* output = fdopen(duplicate, "wb");
  if (output == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot duplicate standard output");
  }
#ifndef _WIN32
  // gnomon kills the driver's process group, but `timeout` or `setsid` takes a driver out of that.
  std::thread([duplicate] {
    pollfd reader{duplicate, 0, 0};
    while (poll(&reader, 1, -1) < 0 && errno == EINTR) {
    }
    if ((reader.revents & (POLLERR | POLLHUP)) != 0) std::_Exit(1);
  }).detach();
#endif
  // A line that waited in a buffer would be kept with a later case, or lost in a crash.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  return output;
}

}  // namespace gnomon
