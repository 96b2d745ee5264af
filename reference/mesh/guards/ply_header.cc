#include "reference/mesh/guards/ply_rows.h"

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

PlyType ReadType(const LineReader& lines, std::size_t index) {
  if (const auto type = TypeNamed(lines.Word(index))) return *type;
  lines.Fail(fmt::format("PLY has no type \"{:.40}\"", lines.Word(index)));
}

void AddProperty(const LineReader& lines, PlyHeader& header) {
  if (header.elements.empty()) lines.Fail(R"(a "property" comes before any "element")");
  PlyElement& element = header.elements.back();
  const bool is_list = lines.words().size() > 1 && lines.Word(1) == "list";
  if (lines.words().size() < (is_list ? 5 : 3)) {
    lines.Fail(R"(expected "property TYPE NAME" or "property list TYPE TYPE NAME")");
  }
  if (is_list) {
    PlyProperty list{ReadType(lines, 2), ReadType(lines, 3), lines.Word(4)};
    list.holds_corners = element.HoldsFaces() &&
                         (list.name == "vertex_indices" || list.name == "vertex_index") &&
                         std::ranges::none_of(element.properties, &PlyProperty::holds_corners);
    element.properties.push_back(list);
    return;
  }
  PlyProperty property{.type = ReadType(lines, 1), .name = lines.Word(2)};
  if (element.name == "vertex" && property.name.size() == 1 && property.name >= "x" &&
      property.name <= "z") {
    property.axis = property.name[0] - 'x';
  }
  element.properties.push_back(property);
}

void AddElement(const LineReader& lines, PlyHeader& header) {
  const PlyElement element{lines.Word(1), lines.Count(2), lines.line()};
  if (element.count > lines.rest().size()) lines.Fail("the file is too short to hold so many");
  if (const auto cause = TooManyTriangles(element.name == "face" ? element.count : 0)) {
    lines.Fail(*cause);
  }
  if (element.name == "vertex" &&
      std::ranges::count(header.elements, element.name, &PlyElement::name) > 0) {
    lines.Fail(R"(there is a second element "vertex")");
  }
  header.elements.push_back(element);
}

std::string_view ReadFormat(const LineReader& lines) {
  const std::string_view format = lines.Word(1);
  if (format != "ascii" && format != "binary_little_endian" && format != "binary_big_endian") {
    lines.Fail(fmt::format("PLY has no format \"{:.40}\"", format));
  }
  return format;
}

// Some exporters do not start a remark with "comment". To skip a misspelt property as one would
// shift the values after it.
void CheckRemark(const LineReader& lines) {
  if (lines.Word(0) == "comment" || lines.Word(0) == "obj_info" || lines.words().size() < 3) return;
  if (lines.Word(1) == "list" || TypeNamed(lines.Word(1))) {
    lines.Fail(fmt::format(R"(expected "property", found "{:.40}")", lines.Word(0)));
  }
}

// assimp takes a coordinate that the header does not name for 0, and faces with no corners for
// none.
void CheckProperties(const PlyElement& element) {
  const auto has = [&](std::string_view name) {
    return std::ranges::any_of(element.properties, [&](const PlyProperty& property) {
      return property.name == name && !property.length;
    });
  };
  for (const std::string_view axis : {"x", "y", "z"}) {
    if (element.name != "vertex" || has(axis)) continue;
    FailInLine(element.line, fmt::format(R"(the element "vertex" has no property "{}")", axis));
  }
  if (element.HoldsFaces() && element.count > 0 &&
      std::ranges::none_of(element.properties, &PlyProperty::holds_corners)) {
    FailInLine(element.line,
               fmt::format(R"(the element "{}" has no list "vertex_indices")", element.name));
  }
}

}  // namespace

PlyHeader ReadPlyHeader(LineReader& lines) {
  PlyHeader header;
  lines.Require("\"ply\"");
  if (lines.Word(0) != "ply" && lines.Word(0) != "PLY") lines.Fail("expected \"ply\"");
  for (std::string_view keyword; keyword != "end_header";) {
    lines.Require("\"end_header\"");
    keyword = lines.Word(0);
    if (keyword == "format") {
      header.format = ReadFormat(lines);
    } else if (keyword == "element") {
      AddElement(lines, header);
    } else if (keyword == "property") {
      AddProperty(lines, header);
    } else if (keyword != "end_header") {
      CheckRemark(lines);
    }
  }
  std::ranges::for_each(header.elements, CheckProperties);
  return header;
}

}  // namespace gnomon
