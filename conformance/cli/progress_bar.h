#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>

namespace gnomon {

// On standard error. A terminal gets one line that is redrawn; a log gets a line now and then, and
// one at the end.
class ProgressBar {
 public:
  ProgressBar(int total, std::string unit) : total_(total), unit_(std::move(unit)) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { Erase(); }

  void Advance() {
    const bool last = ++done_ == total_;
    const auto now = std::chrono::steady_clock::now();
    if (!on_terminal_ && !last && now - last_line_ < kBetweenLines) return;
    last_line_ = now;
    Print(fmt::format("[{:<{}}] {} of {} {}", std::string(kWidth * done_ / total_, '#'), kWidth,
                      done_, total_, unit_));
    showing_ = on_terminal_ && !last;
    if (!showing_) std::cerr << '\n';
  }

  // Prints on standard error, clear of the bar.
  void Print(std::string_view text) {
    if (text.empty()) return;
    Erase();
    std::cerr << text;
  }

 private:
  static constexpr int kWidth = 30;
  static constexpr std::chrono::seconds kBetweenLines{5};

  void Erase() {
    if (std::exchange(showing_, false)) std::cerr << "\r\x1b[K";
  }

  int total_;
  std::string unit_;
  int done_ = 0;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  bool showing_ = false;
  std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
};

}  // namespace gnomon
