#include "conformance/cli/progress.h"

#include <unistd.h>

#include <iostream>
#include <string>

namespace gnomon {
namespace {

constexpr std::chrono::seconds kBetweenLines{5};

bool OnTerminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace

void Progress::Advance(std::string_view text) {
  Erase();
  std::cout << text << std::flush;
  ++done_;
  const auto now = std::chrono::steady_clock::now();
  if (!OnTerminal() && now - last_line_ < kBetweenLines) return;
  last_line_ = now;
  std::cerr << done_ << (total_ ? " of " + std::to_string(*total_) : "") << " cases"
            << (OnTerminal() ? "" : "\n");
}

void Progress::Erase() const {
  if (done_ > 0 && OnTerminal()) std::cerr << "\r\x1b[K";
}

}  // namespace gnomon
