#pragma once

#include <filesystem>

#include "reference/scene/scene.h"

namespace gnomon {

// Reads a scene file and the mesh files that it names. Objects with the same file, or the same
// shape and detail, share one Mesh. A file's mesh may have no normals. Throws InputError.
Scene ReadScene(const std::filesystem::path& path);

}  // namespace gnomon
