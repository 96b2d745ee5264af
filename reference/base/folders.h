#pragma once

#include <filesystem>
#include <string>
#include <system_error>

#include "reference/base/input_error.h"

namespace gnomon {

// With its parents; one that exists is left as it is. Throws InputError.
inline void CreateFolder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw InputError(path.string() + ": cannot make the folder: " + error.message());
}

// One that does not exist is no error. Throws InputError.
inline void RemoveFile(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::remove(path, error);
  if (error) throw InputError(path.string() + ": cannot remove: " + error.message());
}

inline void RemoveIfEmpty(const std::filesystem::path& folder) {
  std::error_code not_empty;
  if (is_directory(symlink_status(folder, not_empty))) std::filesystem::remove(folder, not_empty);
}

// Also true of a link that leads nowhere, and where the system will not tell.
inline bool IsPresent(const std::filesystem::path& path) {
  std::error_code error;
  return symlink_status(path, error).type() != std::filesystem::file_type::not_found;
}

}  // namespace gnomon
