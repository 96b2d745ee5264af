#pragma once

#include <filesystem>
#include <string_view>

#include "reference/scene/scene.h"

namespace gnomon {

// Reads a scene file and the mesh files that it names. Objects with the same file, or the same
// shape and detail, share one Mesh. A file's mesh may have no normals. Throws InputError.
Scene ReadScene(const std::filesystem::path& path);

// The same for the text of a scene file, whose paths are relative to the folder.
Scene ParseScene(std::string_view text, const std::filesystem::path& folder);

}  // namespace gnomon
