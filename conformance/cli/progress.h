#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string_view>

namespace gnomon {

// Counts finished cases on standard error. A terminal gets one line that is redrawn; a log gets a
// plain line now and then.
class Progress {
 public:
  explicit Progress(std::optional<std::size_t> total) : total_(total) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { Erase(); }

  // Counts a case, and prints its text on standard output, clear of the count.
  void Advance(std::string_view text);

 private:
  void Erase() const;

  std::optional<std::size_t> total_;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
};

}  // namespace gnomon
