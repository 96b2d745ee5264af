#pragma once

#include <filesystem>

namespace gnomon {

// Where Windows keeps its 64-bit programs and libraries.
std::filesystem::path SystemFolder();

}  // namespace gnomon
