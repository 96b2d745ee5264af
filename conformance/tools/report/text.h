// A driver's and a user's text, made safe for where it is shown.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gnomon {

// Valid UTF-8 that XML allows and a terminal only prints: U+FFFD stands for anything else. Tabs and
// line feeds stay, and carriage returns go.
std::string Printable(std::string_view text);

// Printable, with spaces for tabs and line feeds.
std::string PrintableLine(std::string_view text);

// A line that the user's shell, on Windows cmd.exe, splits into exactly these words.
std::string ShellCommand(const std::vector<std::string>& words);

// Such as "a, b and 3 more".
std::string FirstFew(const std::vector<std::string>& names, std::size_t most);

// A name for a file, a URL or an HTML id. A stored case's name is unchanged; any other text keeps
// its plain characters and gains a hash, so that no two share one.
std::string Slug(std::string_view name);

}  // namespace gnomon
