#include <fcntl.h>
#include <io.h>

#include <iostream>
#include <streambuf>

#include "conformance/os/system.h"
#include "conformance/os/windows/handle.h"

namespace gnomon {
namespace {

HANDLE HandleOf(std::FILE* stream) {
  return GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

// Shows UTF-8 without changing the console's code page, which would outlast this process. Each
// piece that is written holds whole characters.
class ConsoleBuffer : public std::streambuf {
 public:
  explicit ConsoleBuffer(HANDLE console) : console_(console) {}

 protected:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    const std::wstring wide = Wide({text, text + size});
    DWORD written = 0;
    return WriteConsoleW(console_, wide.data(), wide.size(), &written, nullptr) != FALSE ? size : 0;
  }

  int_type overflow(int_type c) override {
    if (c == traits_type::eof()) return traits_type::not_eof(c);
    const char byte = traits_type::to_char_type(c);
    return xsputn(&byte, 1) == 1 ? c : traits_type::eof();
  }

 private:
  HANDLE console_;
};

void Prepare(std::FILE* stream, std::ostream& text) {
  _setmode(_fileno(stream), _O_BINARY);
  DWORD mode = 0;
  if (GetConsoleMode(HandleOf(stream), &mode) == FALSE) return;
  SetConsoleMode(HandleOf(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  text.rdbuf(new ConsoleBuffer(HandleOf(stream)));  // The stream uses it until after `main`.
}

}  // namespace

// A console in its legacy mode would show escapes as text.
bool IsTerminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(HandleOf(stream), &mode) != FALSE &&
         (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void PrepareStreams() {
  Prepare(stdout, std::cout);
  Prepare(stderr, std::cerr);
}

std::error_code StandardOutputError() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0 && std::cout) return {};
  // The stream keeps no cause, so one more write asks for it.
  DWORD written = 0;
  if (::WriteFile(HandleOf(stdout), "\n", 1, &written, nullptr) != FALSE) {
    return std::make_error_code(std::errc::io_error);
  }
  const DWORD error = GetLastError();
  if (error != ERROR_NO_DATA && error != ERROR_BROKEN_PIPE) return LastWindowsError();
  return std::make_error_code(std::errc::broken_pipe);
}

}  // namespace gnomon
