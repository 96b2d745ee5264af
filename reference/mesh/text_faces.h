// What the readers of text formats share: faces whose vertices are numbered from 1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "reference/mesh/line_reader.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

// The cause of a refusal.
std::string NoSuchVertex(std::int64_t number, std::size_t vertices);

// The index, from 0, of the vertex that `word` numbers. Fails unless it is one of `vertices`.
std::uint32_t VertexNumbered(std::string_view word, std::size_t vertices, const LineReader& lines);

// The count of triangles with a face of so many corners added. Fails for fewer than 3 corners, and
// beyond the limits.
std::size_t WithFace(std::size_t triangles, std::size_t corners, const LineReader& lines);

// Appends the polygon's triangles, and fails likewise.
void AddFace(std::span<const std::uint32_t> corners, const LineReader& lines, Mesh& mesh);

}  // namespace gnomon
