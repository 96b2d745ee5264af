#pragma once

#include <string_view>

namespace gnomon {

// As a POSIX shell matches a file's name, byte by byte, except that a slash and a leading dot are
// like any other character. Windows has no fnmatch.
bool GlobMatches(std::string_view glob, std::string_view name);

}  // namespace gnomon
