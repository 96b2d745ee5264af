// POSIX.1-2017, "Pattern Matching Notation", without collating symbols and equivalence classes.
#include "conformance/os/glob.h"

#include <cwctype>
#include <optional>
#include <string>

namespace gnomon {
namespace {

// Each function here removes what it has read from the front of `glob`, which is not empty.
unsigned char TakeLiteral(std::string_view& glob) {
  if (glob.size() > 1 && glob.front() == '\\') glob.remove_prefix(1);
  const unsigned char literal = glob.front();
  glob.remove_prefix(1);
  return literal;
}

// A class such as [:digit:], a range or a character.
bool TakeMember(std::string_view& glob, unsigned char c) {
  if (const std::size_t end = glob.find(":]", 2);
      glob.starts_with("[:") && end != std::string_view::npos) {
    const std::wctype_t kind = std::wctype(std::string(glob.substr(2, end - 2)).c_str());
    glob.remove_prefix(end + 2);
    return std::iswctype(c, kind) != 0;
  }
  const unsigned char first = TakeLiteral(glob);
  if (glob.size() < 2 || glob[0] != '-' || glob[1] == ']') return c == first;
  glob.remove_prefix(1);
  const unsigned char last = TakeLiteral(glob);
  return first <= c && c <= last;
}

// None, and nothing is removed, if the bracket is not closed.
std::optional<bool> TakeBracket(std::string_view& glob, unsigned char c) {
  std::string_view rest = glob.substr(1);
  const bool negated = rest.starts_with('!') || rest.starts_with('^');
  if (negated) rest.remove_prefix(1);
  bool found = false;
  while (!rest.empty()) {
    found = TakeMember(rest, c) || found;
    if (!rest.starts_with(']')) continue;
    glob = rest.substr(1);
    return found != negated;
  }
  return std::nullopt;
}

bool TakeOne(std::string_view& glob, unsigned char c) {
  if (glob.front() == '?') {
    glob.remove_prefix(1);
    return true;
  }
  if (glob.front() == '[') {
    if (const std::optional<bool> found = TakeBracket(glob, c)) return *found;
  }
  return TakeLiteral(glob) == c;
}

}  // namespace

// After a mismatch only the last star need take one more character, so the time is quadratic.
bool GlobMatches(std::string_view glob, std::string_view name) {
  std::optional<std::string_view> after_star;
  std::string_view not_in_star;
  while (!name.empty()) {
    if (glob.starts_with('*')) {
      glob.remove_prefix(1);
      after_star = glob;
      not_in_star = name;
    } else if (!glob.empty() && TakeOne(glob, name.front())) {
      name.remove_prefix(1);
    } else if (after_star) {
      not_in_star.remove_prefix(1);
      glob = *after_star;
      name = not_in_star;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace gnomon
