#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "reference/base/input_error.h"

namespace gnomon {

struct FileLimit {
  std::string_view kind;  // As a message names it: "a scene file".
  std::uintmax_t mebibytes = 0;
};

// The file's bytes. These throw InputError with the path and the cause. A limit also ends a pipe.
std::string ReadFile(const std::filesystem::path& path);
std::string ReadFile(const std::filesystem::path& path, FileLimit limit);
// As TextOf gives it. Also refuses a zero byte, which UTF-8 text never has.
std::string ReadTextFile(const std::filesystem::path& path, FileLimit limit);

// Does the work, and puts the path before the message of an InputError that it throws.
template <class Work>
auto InFile(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

// Writes beside the file and renames, so that a reader sees the old contents or the new, never a
// part. A file keeps its permissions. A link is replaced, so that it cannot lead a write out of a
// folder; resolve the path first to keep it. Throws InputError with the path and the cause.
void WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace gnomon
