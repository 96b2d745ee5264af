#include "conformance/tools/report/progress.h"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>
#include <utility>

#include "conformance/os/system.h"

namespace gnomon {
namespace {

constexpr std::chrono::seconds kBetweenLines{5};
constexpr std::size_t kBarWidth = 30;

}  // namespace

bool TakesEscapes(std::FILE* stream) {
  const char* kind = std::getenv("TERM");
  return IsTerminal(stream) && (kind == nullptr || std::string_view(kind) != "dumb");
}

StatusLine::StatusLine(bool wanted) : visible_(wanted && TakesEscapes(stderr)) {}

void StatusLine::Show(std::string_view line) {
  if (!visible_) return;
  Print(std::cerr, line);
  showing_ = true;
}

void StatusLine::Print(std::ostream& stream, std::string_view text) {
  if (text.empty()) return;
  Erase();
  stream << text << std::flush;
}

void StatusLine::Erase() {
  if (std::exchange(showing_, false)) std::cerr << "\r\x1b[K";
}

Progress::Progress(std::optional<std::size_t> total, std::string unit, bool wanted)
    : total_(total), unit_(std::move(unit)), wanted_(wanted), status_(wanted) {}

void Progress::Advance() {
  ++done_;
  const auto now = std::chrono::steady_clock::now();
  if (status_.is_visible()) {
    status_.Show(Line());
  } else if (wanted_ && now - last_line_ >= kBetweenLines) {
    last_line_ = now;
    Finish();
  }
}

void Progress::Finish() { Print(std::cerr, Line() + '\n'); }

std::string Progress::Line() const {
  if (!total_) return fmt::format("{} {}", done_, unit_);
  return fmt::format("[{:<{}}] {} of {} {}", std::string(kBarWidth * done_ / *total_, '#'),
                     kBarWidth, done_, *total_, unit_);
}

}  // namespace gnomon
