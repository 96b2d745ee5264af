#pragma once

#include <filesystem>
#include <string>

#include "reference/mesh/model.h"

struct aiScene;  // NOLINT(readability-identifier-naming)

namespace gnomon {

// Converts what assimp imported with no post-processing. Throws InputError with the place and the
// cause; the caller adds the file.
Model ModelFromAssimp(const aiScene& scene);

// For an extension with its dot.
bool AssimpKnows(const std::string& extension);

// Has assimp read `bytes` as the file at `path`, beside which it finds the model's other files.
// Throws InputError with the cause, also for damage that assimp only logs; the caller adds the
// file.
Model ImportWithAssimp(const std::filesystem::path& path, std::string bytes);

}  // namespace gnomon
