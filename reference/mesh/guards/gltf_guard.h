#pragma once

#include <string_view>

namespace gnomon {

// For .gltf and .glb. assimp names no line for broken JSON, allocates whatever an accessor counts,
// and overflows the stack on deeply nested nodes.
void CheckGltf(std::string_view bytes);

}  // namespace gnomon
