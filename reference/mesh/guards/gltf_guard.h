#pragma once

#include <string>
#include <string_view>

#include "reference/mesh/guards/guarded_file.h"

namespace gnomon {

// For .gltf and .glb. assimp names no line for broken JSON, allocates whatever an accessor counts,
// overflows the stack on deeply nested nodes, takes any attribute's bytes for floats, and ignores
// extensions that it lacks.
GuardedFile CheckGltf(const std::string& extension, std::string_view bytes);

}  // namespace gnomon
