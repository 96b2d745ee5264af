#pragma once

#include <filesystem>
#include <string_view>

#include "reference/base/input_error.h"
#include "reference/mesh/model.h"

namespace gnomon {

// glTF 1 shares only its extensions with glTF 2, and is left to assimp.
struct OldGltfError : InputError {
  OldGltfError() : InputError("it is glTF 1, which only assimp reads") {}
};

// Reads the default scene of a .gltf or .glb file. Its buffers may name any file, from the path's
// folder. Throws InputError with the cause, to which the caller adds the path.
Model ParseGltf(const std::filesystem::path& path, std::string_view bytes);

}  // namespace gnomon
