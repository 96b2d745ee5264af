#pragma once

#include "reference/mesh/model.h"

struct aiScene;  // NOLINT(readability-identifier-naming)

namespace gnomon {

// Converts what assimp imported with no post-processing. Throws InputError with the place and the
// cause; the caller adds the file.
Model ModelFromAssimp(const aiScene& scene);

}  // namespace gnomon
