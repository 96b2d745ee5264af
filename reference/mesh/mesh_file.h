#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {

// With its dot, in lower case.
std::string ExtensionOf(const std::filesystem::path& path);

// The bytes after any byte-order mark. Throws InputError, with the path, for a file that is
// unreadable, empty, too large or in UTF-16.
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
