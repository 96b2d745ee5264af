#pragma once

#include <filesystem>
#include <string>

namespace gnomon {

// assimp takes some damage to OBJ, OFF, PLY and STL files for geometry, and misreads some harmless
// spellings. This returns the file's bytes in a form that it reads rightly, or throws InputError
// with the place and the cause; the caller adds the file. The path only tells the format.
std::string GuardFormat(const std::filesystem::path& path, std::string bytes);

}  // namespace gnomon
