#include "conformance/tools/report/text.h"

#include <algorithm>
#include <cctype>

#include "conformance/os/quoting.h"
#include "conformance/os/system.h"
#include "conformance/run/goldens/hash.h"
#include "drivers/protocol/messages.h"

namespace gnomon {
namespace {

// The bytes of the C0 or C1 control character, or of U+FFFE or U+FFFF, that starts the valid UTF-8.
std::size_t UnprintableBytes(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first == '\t' || first == '\n') return 0;
  if (first < ' ' || first == 0x7f) return 1;
  if (first == 0xc2 && static_cast<unsigned char>(text[1]) < 0xa0) return 2;
  return text.starts_with("\xef\xbf\xbe") || text.starts_with("\xef\xbf\xbf") ? 3 : 0;
}

bool IsPlain(unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-'; }

}  // namespace

std::string Printable(std::string_view text) {
  const std::string valid = ValidUtf8(text);
  std::string printable;
  for (std::string_view rest = valid; !rest.empty();) {
    const std::size_t bad = UnprintableBytes(rest);
    if (rest[0] != '\r') printable += bad > 0 ? "\xef\xbf\xbd" : rest.substr(0, 1);
    rest.remove_prefix(std::max<std::size_t>(bad, 1));
  }
  return printable;
}

std::string PrintableLine(std::string_view text) {
  std::string line = Printable(text);
  std::ranges::replace_if(line, [](char c) { return c == '\t' || c == '\n'; }, ' ');
  return line;
}

std::string ShellCommand(const std::vector<std::string>& words) {
  return kOnWindows ? LineForCmd(words) : LineForSh(words);
}

std::string FirstFew(const std::vector<std::string>& names, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
    text.append(i == 0 ? "" : ", ").append(names[i]);
  }
  if (names.size() > most) text += " and " + std::to_string(names.size() - most) + " more";
  return text;
}

std::string Slug(std::string_view name) {
  constexpr std::size_t kLongest = 100;
  std::string slug(name.substr(name.size() - std::min(name.size(), kLongest)));
  std::ranges::replace_if(slug, [](char c) { return !IsPlain(c); }, '_');
  slug.erase(0, slug.find_first_not_of('.'));
  return slug == name ? slug : slug + "-" + HashBytes(name);
}

}  // namespace gnomon
