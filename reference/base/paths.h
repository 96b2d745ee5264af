#pragma once

#include <filesystem>
#include <string>
#include <system_error>

namespace gnomon {

// Absolute, without dots, and except on Windows without links. It need not exist. Throws
// InputError.
std::filesystem::path Resolved(const std::filesystem::path& path);
// Empty after an error.
std::filesystem::path Resolved(const std::filesystem::path& path, std::error_code& error);

// With `/` between its parts on every system, for a name that is stored or compared.
std::string WithSlashes(const std::filesystem::path& path);

}  // namespace gnomon
