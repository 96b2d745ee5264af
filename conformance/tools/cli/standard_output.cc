#include "conformance/tools/cli/standard_output.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <system_error>

namespace gnomon {

StandardOutput::StandardOutput() : replaced_(std::cout.rdbuf(this)) {
  // A closed stream's number would go to the next file or pipe, and our text with it.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  Note(write(STDOUT_FILENO, "", 0) == 0);
}

StandardOutput::~StandardOutput() { std::cout.rdbuf(replaced_); }

std::optional<std::string> StandardOutput::Failure() {
  sync();
  if (error_ == 0) return std::nullopt;
  return "standard output: cannot write: " + std::generic_category().message(error_);
}

StandardOutput::int_type StandardOutput::overflow(int_type character) {
  return Note(std::fputc(character, stdout) != EOF) ? character : traits_type::eof();
}

std::streamsize StandardOutput::xsputn(const char* text, std::streamsize count) {
  const auto size = static_cast<std::size_t>(count);
  return Note(std::fwrite(text, 1, size, stdout) == size) ? count : 0;
}

int StandardOutput::sync() { return Note(std::fflush(stdout) == 0) ? 0 : -1; }

bool StandardOutput::Note(bool succeeded) {
  if (!succeeded && error_ == 0) error_ = errno;
  return succeeded;
}

}  // namespace gnomon
