#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "reference/math/vector.h"

namespace gnomon {

// Throws InputError. Lines count from 1.
[[noreturn]] void FailInLine(std::size_t line, std::string_view cause);

// Steps through a text as lines of words. Lines end with LF, CRLF or CR; a word that starts with #
// starts a comment; lines with no words are skipped. Failures are InputErrors that name the line.
class LineReader {
 public:
  explicit LineReader(std::string_view text) : rest_(text) {}
  // For OBJ and its dialects, where a line goes on after a final backslash.
  static LineReader WithContinuations(std::string_view text);

  // False at the end of the text.
  bool Next();
  // Fails at the end of the text, saying that `missing` is.
  void Require(std::string_view missing);
  // Makes Next go on from `rest`, which starts within the present line.
  void Resume(std::string_view rest);

  const std::vector<std::string_view>& words() const { return words_; }
  std::string_view rest() const { return rest_; }
  std::size_t line() const { return line_; }

  // These fail if the line has no such word, or the word is not of the kind.
  std::string_view Word(std::size_t index) const;
  std::size_t Count(std::size_t index) const;
  std::int64_t WholeNumber(std::size_t index) const;  // Of 32 bits. "1.0" is one too.
  // Finite, with a decimal point or comma. `origin` is taken off before it is rounded.
  float Float(std::size_t index, double origin = 0) const;
  Vec3 Point(std::size_t first, const Vec3d& origin) const;  // Three of them.
  // These also take what C libraries print for no number, and give NaN beyond a float's range.
  double NumberOrNan(std::size_t index) const;
  float FloatOrNan(std::size_t index) const { return static_cast<float>(NumberOrNan(index)); }
  Vec3 PointOrNan(std::size_t first) const {
    return {FloatOrNan(first), FloatOrNan(first + 1), FloatOrNan(first + 2)};
  }

  // For a word of the present line, or a part of one.
  std::int64_t WholeNumberIn(std::string_view word) const;

  [[noreturn]] void Fail(std::string_view cause) const { FailInLine(line_, cause); }

 private:
  void AppendLine();

  std::string_view rest_;
  std::vector<std::string_view> words_;
  std::size_t line_ = 0;
  bool has_continuations_ = false;
};

}  // namespace gnomon
