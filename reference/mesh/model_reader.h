#pragma once

#include <filesystem>
#include <string_view>

#include "reference/mesh/model.h"

namespace gnomon {

// Whether the extension belongs to a mesh format. ".txt" does not, though it may hold a mesh.
bool HasMeshExtension(const std::filesystem::path& path);

// Reads the formats of docs/scenes.md. Polygons become triangles; points and lines are left out.
// Throws InputError unless the file is whole, and flattens to finite positions and from 1 to
// kMaxTriangles triangles.
Model ReadModel(const std::filesystem::path& path);

// Replaces ImportWithAssimp, for a program that runs it where a crash does no harm. Call it before
// any thread reads a model.
using Importer = Model (*)(const std::filesystem::path& path, std::string_view bytes);
void ImportOtherFormatsWith(Importer importer);

}  // namespace gnomon
