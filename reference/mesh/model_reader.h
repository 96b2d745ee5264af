#pragma once

#include <filesystem>

#include "reference/mesh/model.h"

namespace gnomon {

// Whether the extension belongs to a mesh format. ".txt" does not, though it may hold a mesh.
bool HasMeshExtension(const std::filesystem::path& path);

// Reads .n3d, a .coor and .poly pair from the name of either, NeHe's format as .txt or .nehe, and
// any format that assimp knows. Polygons become triangles; points and lines are left out.
// Throws InputError unless the file is whole, and flattens to finite positions and from 1 to
// kMaxTriangles triangles.
Model ReadModel(const std::filesystem::path& path);

}  // namespace gnomon
