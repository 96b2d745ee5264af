#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {

// Of ASCII letters, in any locale.
std::string LowerCase(std::string_view text);

// With its dot, in lower case.
std::string ExtensionOf(const std::filesystem::path& path);

// The bytes after any byte-order mark, with UTF-16 turned into UTF-8. Throws InputError, with the
// path, for a file that is unreadable, empty or too large.
std::string ReadMeshFile(const std::filesystem::path& path);

// Throws InputError with the path and the cause, on one line.
[[noreturn]] void FailInFile(const std::filesystem::path& path, std::string cause);

// Returns parse(the file's bytes), and adds the path to any InputError from it.
template <class Parse>
auto ParseMeshFile(const std::filesystem::path& path, const Parse& parse) {
  std::string bytes = ReadMeshFile(path);  // NOLINT(misc-const-correctness): some parsers take it.
  try {
    return parse(std::move(bytes));
  } catch (const InputError& error) {
    FailInFile(path, error.what());
  }
}

}  // namespace gnomon
