#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gnomon {

// The file's bytes. Throws InputError with the path and the system's reason.
std::string ReadFile(const std::filesystem::path& path);

// Writes beside the file and renames, so that a reader sees the old contents or the new, never a
// part. A file keeps its permissions. Throws InputError with the path and the system's reason.
void WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace gnomon
