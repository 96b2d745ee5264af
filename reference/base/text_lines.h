#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace gnomon {

// A user's file as UTF-8 without a byte-order mark. UTF-16 is known by its mark. Throws InputError.
std::string TextOf(std::string bytes);

// The lines of a text, without their LF, CRLF or CR. Files that were joined with `cat` have a
// byte-order mark at the start of a line.
inline std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
    lines.push_back(line);
  }
  return lines;
}

constexpr std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

}  // namespace gnomon
