// The formats that gnomon parses itself. Positions are measured from `origin`, and vertices may be
// unused or hold anything: see UsedPart. Each throws InputError with the place and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "reference/mesh/mesh.h"
#include "reference/mesh/winged_edges.h"

namespace gnomon {

// A mesh for each object, group and material.
std::vector<Mesh> ParseObj(std::string_view text, const Vec3d& origin = {});
Mesh ParseOff(std::string_view text, const Vec3d& origin = {});
Mesh ParsePly(std::string_view bytes, const Vec3d& origin = {});
Mesh ParseRaw(std::string_view text, const Vec3d& origin = {});

// Though perhaps damaged. Its header is free text, and may start with "solid" or a byte-order mark.
bool IsBinaryStl(std::string_view bytes);
Mesh ParseStl(std::string_view bytes, const Vec3d& origin = {});

// Reads STEM.coor and STEM.poly, given either. An error names the file that is at fault.
Mesh ReadCoorPoly(const std::filesystem::path& path, const Vec3d& origin = {});

// The format of NeHe's lesson 27 has no signature, but no other that a .txt file may hold starts
// with a number.
bool StartsLikeNehe(std::string_view text);
Mesh ParseNehe(std::string_view text, const Vec3d& origin = {});

// A mesh file of the Nebula Device 1.
struct N3dFile {
  Mesh mesh{};  // Vertices keep their numbers, and normals and uvs are as written.
  std::vector<WingedEdge> winged_edges{};  // In range, but they may disagree with the triangles.
  bool has_colors = false;
};

// Also throws if there is no triangle.
N3dFile ParseN3d(std::string_view text, const Vec3d& origin = {});

// The Nebula Device holds indices in 16 bits. gnomon reads and writes larger files too.
inline constexpr std::size_t kMaxNebulaVertices = 1 << 16;

// The mesh as an .n3d file with winged edges, without its influences. Equal vertices are written
// once, and with all the digits that a float needs.
std::string N3dText(const Mesh& mesh);

// An .n3d file with its winged edges made anew, and its faces as plain triangles. Every other line
// stays, so nothing is lost that a Mesh cannot hold. Throws as ParseN3d does.
std::string WithNewWingedEdges(std::string_view n3d);

}  // namespace gnomon
