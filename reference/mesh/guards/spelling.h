// What the guards share: numbers in bytes and in text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "reference/mesh/line_reader.h"

namespace gnomon {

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

}  // namespace gnomon
