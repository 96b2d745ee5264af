// The formats that gnomon leaves to assimp. A build without assimp knows none.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "reference/mesh/model.h"

struct aiScene;  // NOLINT(readability-identifier-naming)

namespace gnomon {

bool HasAssimp();

// For an extension with its dot.
bool AssimpKnows(const std::string& extension);

// Throws InputError with the place and the cause, also for a cut file, which assimp may load in
// part; the caller adds the file. Other damage can crash assimp.
Model ImportWithAssimp(const std::filesystem::path& path, std::string_view bytes);

// Converts what assimp imported with no post-processing, and throws likewise.
Model ModelFromAssimp(const aiScene& scene);

}  // namespace gnomon
