// Signs of life on standard error.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

namespace gnomon {

// Whether the stream is a terminal that obeys escape sequences.
bool TakesEscapes(std::FILE* stream);

// One line that is redrawn, and gone at the end. Only a terminal gets it.
class StatusLine {
 public:
  explicit StatusLine(bool wanted = true);
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { Erase(); }

  bool is_visible() const { return visible_; }
  void Show(std::string_view line);

  // Prints clear of the line.
  void Print(std::ostream& stream, std::string_view text);

 private:
  void Erase();

  bool visible_;
  bool showing_ = false;
};

// Counts finished work. A terminal gets a StatusLine; a log gets a plain line now and then.
class Progress {
 public:
  Progress(std::optional<std::size_t> total, std::string unit, bool wanted = true);

  void Advance();

  // Prints clear of the count.
  void Print(std::ostream& stream, std::string_view text) { status_.Print(stream, text); }

  // Leaves the count as a line of its own.
  void Finish();

 private:
  std::string Line() const;

  std::optional<std::size_t> total_;
  std::string unit_;
  bool wanted_;
  StatusLine status_;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
};

}  // namespace gnomon
