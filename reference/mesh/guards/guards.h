// The checks that a file passes before assimp reads it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "reference/math/vector.h"
#include "reference/mesh/line_reader.h"

namespace gnomon {

struct GuardedFile {
  std::string extension{};  // With its dot, in lower case.
  std::string bytes{};
  Vec3d origin{};                          // From which the coordinates in `bytes` are measured.
  std::optional<std::size_t> triangles{};  // If the guard counts them. assimp must lose none.
  bool normals_are_misread = false;
};

// What the guards share: numbers in bytes and in text.

// The unsigned number that up to eight bytes spell.
std::uint64_t UnsignedOf(std::string_view bytes, bool big_endian = false);

// The reverse, in `size` bytes.
void AppendUnsigned(std::uint64_t value, std::size_t size, bool big_endian, std::string& bytes);

// The line's words, and a line feed.
void AppendLine(const LineReader& lines, std::string& text);

// A finite number of the line, less `origin`, spelt so that assimp reads it.
std::string NumberText(const LineReader& lines, std::size_t index, double origin = 0);

// Three of them, with spaces between.
std::string PointText(const LineReader& lines, std::size_t first, const Vec3d& origin = {});

// Fails unless the file is as long as the four bytes at `offset` say.
void RequireStatedSize(std::string_view bytes, std::size_t offset);

// None unless the size fits the header. Some exporters leave the count at 0, end the file with a
// few bytes more, or pad it with zeros.
std::optional<std::size_t> TrianglesOfBinaryStl(std::string_view bytes);

// Whether it is binary, though perhaps damaged. The header may start with "solid" too.
bool IsBinaryStl(std::string_view bytes);

// With the true count and nothing after the triangles, as assimp needs. Throws InputError.
std::string ExactBinaryStl(std::string_view bytes);

// For .gltf and .glb. assimp names no line for broken JSON, allocates whatever an accessor counts,
// overflows the stack on deeply nested nodes, takes any attribute's bytes for floats, and ignores
// extensions that it lacks.
GuardedFile CheckGltf(const std::string& extension, std::string_view bytes);

// assimp skips an indented line and a vertex that it cannot count, which shifts every later index,
// takes a face of two corners for a line, reads the index "01" as two, and drops a face "1/1/1 ..."
// that no "vt" comes before. Only statements that shape polygons are passed on.
GuardedFile CleanObj(std::string_view text, const Vec3d& origin);

// assimp clamps an index that is out of range, fills a short face with zeros, and drops a face of
// more than nine corners. The last cannot be spelt another way, so the mesh goes to it as OBJ.
GuardedFile OffAsObj(std::string_view text, const Vec3d& origin);

// assimp loses the groups of a RAW file, and skips a line that is cut short.
GuardedFile RawAsObj(std::string_view text, const Vec3d& origin);

// assimp never returns from a header with no end, repeats the last line of a text that is cut
// short, and drops the lines that the header does not count. It does not skip the data of an
// element that it does not know, and reads one triangle of a strip. So it gets only the vertices
// and then the faces.
GuardedFile CleanPly(std::string_view bytes, const Vec3d& origin);

// assimp accepts a text that stops between two triangles, drops a facet's fourth vertex, knows no
// upper-case keywords, and names no place or cause for a bad number or a binary file's wrong size.
GuardedFile CleanStl(std::string_view bytes, const Vec3d& origin);

// assimp recurses over brackets and XML elements, and accepts some texts that leave them open.
// Returns how many are open at the end.
std::size_t CheckBracketNesting(std::string_view text);
void CheckXmlNesting(std::string_view text);

// For formats in which assimp takes a part of a file for the whole, or crashes on it.
void CheckEnding(std::string_view extension, std::string_view bytes);

// assimp takes some damage for geometry, crashes on some, and misreads some sound files; each guard
// in this folder says what assimp 5.2 does without it. This returns the same mesh in a form that it
// reads rightly, or throws InputError with the place and the cause; the caller adds the file.
// `origin` is used where the file's coordinates may be finer than floats, and can be rewritten.
GuardedFile GuardFormat(const std::string& extension, std::string_view bytes, const Vec3d& origin);

}  // namespace gnomon
