#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "reference/mesh/mesh.h"

namespace gnomon {

// The Nebula Device holds indices in 16 bits. gnomon reads and writes larger files too.
inline constexpr std::size_t kMaxNebulaVertices = 1 << 16;

// The mesh as an .n3d file with winged edges, without its influences. Equal vertices are written
// once, and with all the digits that a float needs.
std::string N3dText(const Mesh& mesh);

// An .n3d file with its winged edges made anew, and its faces as plain triangles. Every other line
// stays, so nothing is lost that a Mesh cannot hold. Throws as ParseN3d does.
std::string WithNewWingedEdges(std::string_view n3d);

}  // namespace gnomon
