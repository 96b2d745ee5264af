#pragma once

#include <cstddef>
#include <optional>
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
};

struct PlyElement {
  std::string_view name{};
  std::size_t count = 0;
  std::size_t line = 0;
  std::vector<PlyProperty> properties{};
};

struct PlyHeader {
  std::string_view format = "ascii";
  std::vector<PlyElement> elements{};
};

// Reads up to "end_header". Throws InputError with the line and the cause.
PlyHeader ReadPlyHeader(LineReader& lines);

}  // namespace gnomon
