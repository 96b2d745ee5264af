#include "reference/mesh/ply_header.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "reference/mesh/mesh.h"

namespace gnomon {
namespace {

std::optional<PlyType> TypeNamed(std::string_view word) {
  constexpr std::array<PlyType, 8> kTypes{{{"char", "int8", 1},
                                           {"uchar", "uint8", 1},
                                           {"short", "int16", 2},
                                           {"ushort", "uint16", 2},
                                           {"int", "int32", 4},
                                           {"uint", "uint32", 4},
                                           {"float", "float32", 4, false},
                                           {"double", "float64", 8, false}}};
  for (const PlyType& type : kTypes) {
    if (word == type.name || word == type.sized_name) return type;
  }
  return std::nullopt;
}

PlyProperty ReadProperty(const LineReader& line) {
  const auto type = [&](std::size_t word) {
    if (const auto known = TypeNamed(line.Word(word))) return *known;
    line.Fail(fmt::format("PLY has no type \"{:.40}\"", line.Word(word)));
  };
  const bool is_list = line.words().size() > 1 && line.Word(1) == "list";
  if (line.words().size() < (is_list ? 5 : 3)) {
    line.Fail(R"(expected "property TYPE NAME" or "property list TYPE TYPE NAME")");
  }
  if (is_list) return {type(2), type(3), line.Word(4)};
  return {.type = type(1), .name = line.Word(2)};
}

PlyElement ReadElement(const LineReader& line, const PlyHeader& header) {
  const PlyElement element{line.Word(1), line.Count(2), line.line()};
  if (element.count > line.rest().size()) line.Fail("the file is too short to hold so many");
  if (const auto cause = TooManyTriangles(element.name == "face" ? element.count : 0))
    line.Fail(*cause);
  if (element.name == "vertex" &&
      std::ranges::count(header.elements, "vertex", &PlyElement::name) > 0) {
    line.Fail(R"(there is a second element "vertex")");
  }
  return element;
}

}  // namespace

PlyHeader ReadPlyHeader(LineReader& lines) {
  PlyHeader header;
  lines.Require("\"ply\"");
  if (lines.Word(0) != "ply" && lines.Word(0) != "PLY") lines.Fail("expected \"ply\"");
  for (lines.Require("\"end_header\""); lines.Word(0) != "end_header";
       lines.Require("\"end_header\"")) {
    const std::string_view keyword = lines.Word(0);
    if (keyword == "format") {
      const std::string_view format = header.format = lines.Word(1);
      if (format != "ascii" && format != "binary_little_endian" && format != "binary_big_endian") {
        lines.Fail(fmt::format("PLY has no format \"{:.40}\"", format));
      }
    } else if (keyword == "element") {
      header.elements.push_back(ReadElement(lines, header));
    } else if (keyword == "property") {
      if (header.elements.empty()) lines.Fail(R"(a "property" comes before any "element")");
      header.elements.back().properties.push_back(ReadProperty(lines));
    } else if (keyword != "comment" && keyword != "obj_info" && lines.words().size() >= 3 &&
               (lines.Word(1) == "list" || TypeNamed(lines.Word(1)))) {
      // Some exporters do not start a remark with "comment". To skip a misspelt property as one
      // would shift the values after it.
      lines.Fail(fmt::format(R"(expected "property", found "{:.40}")", keyword));
    }
  }
  return header;
}

}  // namespace gnomon
