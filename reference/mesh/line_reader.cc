#include "reference/mesh/line_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <string>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// Old DOS programs end a text with 0x1a.
bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\x1a'; }
bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

template <class Number>
std::optional<Number> Parse(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return number;
}

std::optional<double> ParseDecimal(std::string_view word) {
  if (const auto number = Parse<double>(word)) return number;
  std::string with_point(word);
  std::ranges::replace(with_point, ',', '.');
  return Parse<double>(with_point);
}

// From halfway between the largest float and 2^128, a number rounds to infinity.
bool FitsFloat(double number) { return std::abs(number) < 0x1.ffffffp127; }

}  // namespace

LineReader LineReader::WithContinuations(std::string_view text) {
  LineReader lines(text);
  lines.has_continuations_ = true;
  return lines;
}

void LineReader::AppendLine() {
  ++line_;
  const std::string_view line(rest_.begin(), std::ranges::find_if(rest_, IsLineEnd));
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  for (std::string_view left = line;;) {
    left = {std::ranges::find_if_not(left, IsBlank), left.end()};
    if (left.empty() || left.starts_with('#')) return;
    words_.emplace_back(left.begin(), std::ranges::find_if(left, IsBlank));
    left.remove_prefix(words_.back().size());
  }
}

bool LineReader::Next() {
  words_.clear();
  while (!rest_.empty()) {
    const std::size_t earlier = words_.size();
    AppendLine();
    if (words_.empty()) continue;
    if (!has_continuations_ || words_.size() == earlier || !words_.back().ends_with('\\')) break;
    words_.back().remove_suffix(1);
    if (words_.back().empty()) words_.pop_back();
  }
  // A reader would skip the line as one with an unknown keyword.
  if (!words_.empty() && words_[0].find("\xc2\xa0") != std::string_view::npos) {
    Fail("a no-break space (U+00A0) stands where a space should");
  }
  return !words_.empty();
}

void LineReader::Require(std::string_view missing) {
  if (!Next()) Fail(fmt::format("the file is cut short: {} is missing", missing));
}

void LineReader::Resume(std::string_view rest) {
  rest_ = rest;
  --line_;
}

std::string_view LineReader::Word(std::size_t index) const {
  if (index >= words_.size()) Fail("the line is cut short");
  return words_[index];
}

std::size_t LineReader::Count(std::size_t index) const {
  const std::optional<unsigned> count = Parse<unsigned>(Word(index));
  if (!count) Fail(fmt::format("expected a whole number from 0, found \"{:.40}\"", Word(index)));
  return *count;
}

std::int64_t LineReader::WholeNumber(std::size_t index) const { return WholeNumberIn(Word(index)); }

std::int64_t LineReader::WholeNumberIn(std::string_view word) const {
  if (const auto plain = Parse<std::int32_t>(word)) return *plain;
  const std::optional<double> number = Parse<double>(word);
  if (!number || std::trunc(*number) != *number || std::abs(*number) >= 0x1p32) {
    Fail(fmt::format("expected a whole number, found \"{:.40}\"", word));
  }
  return static_cast<std::int64_t>(*number);
}

float LineReader::Float(std::size_t index, double origin) const {
  const std::optional<double> number = ParseDecimal(Word(index));
  if (!number || !FitsFloat(*number)) {
    Fail(fmt::format("expected a finite number, found \"{:.40}\"", Word(index)));
  }
  return static_cast<float>(*number - origin);
}

Vec3 LineReader::Point(std::size_t first, const Vec3d& origin) const {
  return {Float(first, origin.x), Float(first + 1, origin.y), Float(first + 2, origin.z)};
}

double LineReader::NumberOrNan(std::size_t index) const {
  const std::optional<double> number = ParseDecimal(Word(index));
  if (number && FitsFloat(*number)) return *number;
  // Microsoft's library printed 1.#QNAN, -1.#IND and 1.#INF.
  if (number || Word(index).find("1.#") != std::string_view::npos) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return Float(index);  // It fails.
}

void FailInLine(std::size_t line, std::string_view cause) {
  throw InputError(fmt::format("line {}: {}", line, cause));
}

}  // namespace gnomon
