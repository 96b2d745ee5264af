#include "conformance/tools/cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <utility>

namespace gnomon {
namespace {

constexpr std::chrono::seconds kBetweenLines{5};
constexpr std::size_t kBarWidth = 30;

}  // namespace

Progress::Progress(std::optional<std::size_t> total, std::string unit)
    : total_(total), unit_(std::move(unit)), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::Advance() {
  ++done_;
  const auto now = std::chrono::steady_clock::now();
  if (!on_terminal_ && now - last_line_ < kBetweenLines) return;
  last_line_ = now;
  Print(std::cerr, Line() + (on_terminal_ ? "" : "\n"));
  showing_ = on_terminal_;
}

void Progress::Print(std::ostream& stream, std::string_view text) {
  if (text.empty()) return;
  Erase();
  stream << text << std::flush;
}

void Progress::Finish() { Print(std::cerr, Line() + '\n'); }

std::string Progress::Line() const {
  if (!total_) return fmt::format("{} {}", done_, unit_);
  return fmt::format("[{:<{}}] {} of {} {}", std::string(kBarWidth * done_ / *total_, '#'),
                     kBarWidth, done_, *total_, unit_);
}

void Progress::Erase() {
  if (std::exchange(showing_, false)) std::cerr << "\r\x1b[K";
}

}  // namespace gnomon
