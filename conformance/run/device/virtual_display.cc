#include "conformance/run/device/virtual_display.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <stdexcept>
#include <system_error>

namespace gnomon {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

// An Xauthority entry: the family "any", then an empty address, an empty display number, the
// method and a secret, each after its length in two bytes.
std::string NewAuthority() {
  std::string entry = "\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10"s;
  std::random_device random;
  for (int i = 0; i < 16; ++i) entry += static_cast<char>(random());
  return entry;
}

std::string PathOf(const Descriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.number());
}

}  // namespace

// The secret is in a file without a name, so that no way of ending leaves it behind.
VirtualDisplay::VirtualDisplay() : authority_(memfd_create("xauthority", MFD_CLOEXEC)) {
  const std::string entry = NewAuthority();
  if (write(authority_.number(), entry.data(), entry.size()) != std::ssize(entry)) {
    throw std::system_error(errno, std::generic_category(), "cannot make a display's secret");
  }
  // With -displayfd the server takes a free number, and prints it when it is ready.
  server_ = std::make_unique<ChildProcess>(
      std::vector<std::string>{"Xvfb", "-displayfd", "1", "-auth", PathOf(authority_), "-nolisten",
                               "tcp", "-noreset", "-screen", "0", "1024x768x24"},
      std::map<std::string, std::string>{});
  std::string number;
  const auto printed = [&] { return number.ends_with('\n'); };
  if (server_->Exchange({}, number, printed, std::chrono::steady_clock::now() + 60s) !=
      ChildProcess::Outcome::kDone) {
    throw std::runtime_error("Xvfb does not start: " + server_->TakeLog());
  }
  number.pop_back();
  name_ = ":" + number;
}

// A server that is killed leaves its socket behind.
VirtualDisplay::~VirtualDisplay() {
  server_->Terminate();
  server_->Dismiss(std::chrono::steady_clock::now() + 2s);
}

std::map<std::string, std::string> VirtualDisplay::Variables() const {
  return {{"DISPLAY", name_}, {"XAUTHORITY", PathOf(authority_)}};
}

}  // namespace gnomon
