// What the readers share: a file's polygons, checked and turned into triangles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "reference/mesh/line_reader.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

// The index, from 0, of the vertex that `word` numbers from 1. Fails unless it is one of
// `vertices`.
std::uint32_t VertexNumbered(std::string_view word, std::size_t vertices, const LineReader& lines);

// Appends the polygon's triangles. Fails for fewer than 3 corners, and beyond the limits.
void AddFace(std::span<const std::uint32_t> corners, const LineReader& lines, Mesh& mesh);

// The same for a format without lines, whose indices and positions are unchecked. A point or a line
// adds nothing.
void AddFace(std::span<const std::uint32_t> corners, std::size_t face, Mesh& mesh);

// For a format in which each triangle has vertices of its own.
inline Triangle LastThree(const Mesh& mesh) {
  const auto end = static_cast<std::uint32_t>(mesh.positions.size());
  return {end - 3, end - 2, end - 1};
}

// The vertices that triangles use, in that order, so that stray points and lines leave no trace.
// Normals and uvs may hold anything: exporters write zero or NaN for a normal that they do not
// know, and one such makes the whole mesh flat.
Mesh UsedPart(Mesh mesh);

}  // namespace gnomon
