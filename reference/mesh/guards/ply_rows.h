#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/mesh/line_reader.h"

namespace gnomon {

struct PlyType {
  std::string_view name{};
  std::string_view sized_name{};
  std::size_t bytes = 0;
  bool is_whole = true;
};

struct PlyProperty {
  std::optional<PlyType> length{};  // Only a list has one.
  PlyType type{};
  std::string_view name{};
  std::optional<int> axis{};   // 0, 1 or 2 for a vertex's x, y or z.
  bool holds_corners = false;  // Of a face or of strips.
};

struct PlyElement {
  std::string_view name{};
  std::size_t count = 0;
  std::size_t line = 0;
  std::vector<PlyProperty> properties{};

  bool HoldsFaces() const { return name == "face" || name == "tristrips"; }
};

struct PlyHeader {
  std::string_view format = "ascii";
  std::vector<PlyElement> elements{};
};

// Reads up to "end_header". Throws InputError with the line and the cause.
PlyHeader ReadPlyHeader(LineReader& lines);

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
