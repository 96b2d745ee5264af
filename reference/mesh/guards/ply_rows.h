#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reference/mesh/guards/ply_header.h"
#include "reference/mesh/line_reader.h"

namespace gnomon {

// One vertex, face or other item of an element.
struct PlyRow {
  std::string bytes{};                   // In the file's format, spelt so that assimp reads it.
  std::vector<std::uint32_t> corners{};  // A negative index wraps around.
};

// These read the next row, less `origin`, into a cleared `row`. They throw InputError.
void ReadTextRow(const PlyElement& element, const Vec3d& origin, LineReader& lines, PlyRow& row);
void ReadBinaryRow(const PlyElement& element, const Vec3d& origin, bool big_endian,
                   std::string_view& data, PlyRow& row);

}  // namespace gnomon
