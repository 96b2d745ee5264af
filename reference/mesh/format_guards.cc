// Each guard says what assimp 5.2 does without it.
#include "reference/mesh/format_guards.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/mesh/line_reader.h"

namespace gnomon {
namespace {

void AppendLine(const LineReader& lines, std::string& text) {
  text += fmt::format("{}\n", fmt::join(lines.words(), " "));
}

std::uint64_t UnsignedOf(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    value = 256 * value + static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return value;
}

// Appends an OBJ statement of `count` numbers from the line. assimp does not take ".5" for one.
void AppendNumbers(std::string_view keyword, const LineReader& lines, std::size_t first,
                   std::size_t count, std::string& obj) {
  obj += keyword;
  for (std::size_t i = first; i < first + count; ++i) {
    const std::string_view number = keyword == "v" ? lines.FiniteNumber(i) : lines.Word(i);
    obj += number.starts_with('.') ? " 0" : " ";
    obj += number;
  }
  obj += '\n';
}

// assimp skips an indented line and a vertex that it cannot count, which shifts every later index,
// and takes a face of two corners for a line. Only statements that shape polygons are passed on.
std::string CleanObj(std::string_view text) {
  std::string obj;
  bool has_faces = false;
  for (LineReader lines(text); lines.Next();) {
    const std::string_view keyword = lines.Word(0);
    const std::size_t values = lines.words().size() - 1;
    if (keyword == "v" || keyword == "vn") {
      AppendNumbers(keyword, lines, 1, 3, obj);
    } else if (keyword == "vt") {
      AppendNumbers(keyword, lines, 1, values == 1 ? 1 : 2, obj);
      if (values == 1) obj.insert(obj.size() - 1, " 0");
    } else if (keyword == "f") {
      if (values < 3) lines.Fail("the face is cut short: it has fewer than 3 corners");
      AppendLine(lines, obj);
      has_faces = true;
    } else if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
      AppendLine(lines, obj);
    }
  }
  if (!has_faces) throw InputError("the file has no triangles");
  return obj;
}

struct OffHeader {
  std::size_t vertices = 0;
  std::size_t faces = 0;
  bool has_normals = false;
  bool has_uvs = false;
};

// The keyword, [ST][C][N]OFF, is optional, and the counts may follow it with no space.
OffHeader ReadOffHeader(std::string_view text, LineReader& lines) {
  OffHeader header;
  lines.Require("the header");
  const std::string_view keyword = lines.Word(0);
  if (const std::size_t at = keyword.find("OFF"); at != std::string_view::npos) {
    const std::string_view options = keyword.substr(0, at);
    if (options.find_first_not_of("STCN") != std::string_view::npos) {
      lines.Fail("only OFF files with three coordinates to a vertex are read");
    }
    header.has_normals = options.ends_with('N');
    header.has_uvs = options.starts_with("ST");
    const std::size_t end = keyword.data() - text.data() + at + 3;
    lines.Resume(text.substr(end));
    lines.Require("the count of vertices");
  }
  header.vertices = lines.Count(0);
  header.faces = lines.Count(1);
  return header;
}

// assimp clamps an index that is out of range, fills a short face with zeros, and drops a face of
// more than nine corners. The last cannot be spelt another way, so the mesh goes to it as OBJ.
std::string OffAsObj(std::string_view text) {
  LineReader lines(text);
  const OffHeader header = ReadOffHeader(text, lines);
  std::string obj;
  for (std::size_t vertex = 0; vertex < header.vertices; ++vertex) {
    lines.Require("a vertex");
    AppendNumbers("v", lines, 0, 3, obj);
    if (header.has_normals) AppendNumbers("vn", lines, 3, 3, obj);
    if (header.has_uvs) AppendNumbers("vt", lines, lines.words().size() - 2, 2, obj);
  }
  for (std::size_t face = 0; face < header.faces; ++face) {
    lines.Require("a face");
    const std::size_t corners = lines.Count(0);
    obj += corners < 3 ? "l" : "f";
    for (std::size_t corner = 1; corner <= corners; ++corner) {
      const std::size_t vertex = lines.Count(corner);
      if (vertex >= header.vertices) {
        lines.Fail(fmt::format("vertex {} is used, but there are {}", vertex, header.vertices));
      }
      const std::string index = std::to_string(vertex + 1);
      obj += " " + index;
      if (header.has_uvs) obj += "/" + index;
      if (header.has_normals) obj += (header.has_uvs ? "/" : "//") + index;
    }
    obj += '\n';
  }
  return CleanObj(obj);
}

struct PlyType {
  std::string_view name{};
  std::string_view sized_name{};
  std::size_t bytes = 0;
  bool is_whole = true;
};

PlyType ReadPlyType(const LineReader& lines, std::size_t index) {
  constexpr std::array<PlyType, 8> kTypes{{{"char", "int8", 1},
                                           {"uchar", "uint8", 1},
                                           {"short", "int16", 2},
                                           {"ushort", "uint16", 2},
                                           {"int", "int32", 4},
                                           {"uint", "uint32", 4},
                                           {"float", "float32", 4, false},
                                           {"double", "float64", 8, false}}};
  const std::string_view word = lines.Word(index);
  for (const PlyType& type : kTypes) {
    if (word == type.name || word == type.sized_name) return type;
  }
  lines.Fail(fmt::format("PLY has no type \"{:.40}\"", word));
}

struct PlyProperty {
  std::optional<PlyType> length{};  // Only a list has one.
  PlyType type{};
  std::string_view name{};
};

PlyProperty ReadPlyProperty(const LineReader& lines) {
  if (lines.Word(1) != "list") return {.type = ReadPlyType(lines, 1), .name = lines.Word(2)};
  return {ReadPlyType(lines, 2), ReadPlyType(lines, 3), lines.Word(4)};
}

struct PlyElement {
  std::string_view name{};
  std::size_t count = 0;
  std::vector<PlyProperty> properties{};

  std::string Description() const { return fmt::format("an element \"{:.40}\"", name); }
};

// assimp takes a coordinate that the header does not name for 0.
void RequireCoordinates(const PlyElement& vertex) {
  for (const std::string_view axis : {"x", "y", "z"}) {
    if (std::ranges::count(vertex.properties, axis, &PlyProperty::name) == 0) {
      throw InputError(fmt::format(R"(the element "vertex" has no property "{}")", axis));
    }
  }
}

// assimp stops within a whole number that is spelt "1.0", and misreads the rest of the line.
void AppendPlyElement(const PlyElement& element, LineReader& lines, std::string& ply) {
  const std::string description = element.Description();
  for (std::size_t i = 0; i < element.count; ++i) {
    lines.Require(description);
    std::size_t word = 0;
    for (const PlyProperty& property : element.properties) {
      std::int64_t values = 1;
      if (property.length) {
        values = lines.WholeNumber(word++);
        if (values < 0) lines.Fail("a list's length is negative");
        ply.append(std::to_string(values)) += ' ';
      }
      for (; values > 0; --values, ++word) {
        ply += property.type.is_whole ? std::to_string(lines.WholeNumber(word))
                                      : std::string(lines.Word(word));
        ply += ' ';
      }
    }
    ply += '\n';
  }
}

// Returns the data after the element. assimp reads stale bytes beyond the end of a binary file.
std::string_view SkipPlyElement(const PlyElement& element, bool big_endian, std::string_view data) {
  const auto take = [&](std::size_t values, const PlyType& type) {
    if (values > data.size() / type.bytes) {
      throw InputError(fmt::format("the file is cut short: {} is missing", element.Description()));
    }
    const std::string_view taken = data.substr(0, values * type.bytes);
    data.remove_prefix(taken.size());
    return taken;
  };
  for (std::size_t i = 0; i < element.count; ++i) {
    for (const PlyProperty& property : element.properties) {
      take(property.length ? UnsignedOf(take(1, *property.length), big_endian) : 1, property.type);
    }
  }
  return data;
}

// assimp never returns from a header with no end, repeats the last line of a text that is cut
// short, and drops the lines that the header does not count.
std::string CleanPly(std::string_view text) {
  std::string ply;
  std::vector<PlyElement> elements;
  std::string_view format = "ascii";
  LineReader lines(text);
  for (std::string_view keyword; keyword != "end_header";) {
    lines.Require("\"end_header\"");
    keyword = lines.Word(0);
    if (keyword == "format") {
      format = lines.Word(1);
    } else if (keyword == "element") {
      elements.push_back({lines.Word(1), lines.Count(2)});
      if (elements.back().count > text.size()) lines.Fail("the file is too short to hold so many");
    } else if (keyword == "property" && !elements.empty()) {
      elements.back().properties.push_back(ReadPlyProperty(lines));
    } else if (!ply.empty() && keyword != "end_header") {
      continue;  // A remark. Some exporters do not start it with "comment".
    }
    AppendLine(lines, ply);
  }
  for (const PlyElement& element : elements) {
    if (element.name == "vertex") RequireCoordinates(element);
  }

  if (format == "ascii") {
    for (const PlyElement& element : elements) AppendPlyElement(element, lines, ply);
    if (lines.Next()) lines.Fail("the file holds more than its header counts");
    return ply;
  }
  std::string_view data = lines.rest();
  for (const PlyElement& element : elements) {
    data = SkipPlyElement(element, format == "binary_big_endian", data);
  }
  // After the header assimp drops one line feed, which must not be the first byte of the data.
  return ply.insert(ply.size() - 1, "\r").append(lines.rest());
}

// A binary file's 80-byte header may start with "solid" too; its size gives it away.
bool IsTextStl(std::string_view bytes) {
  const std::uint64_t triangles =
      bytes.size() < 84 ? 0 : UnsignedOf(bytes.substr(80, 4), /*big_endian=*/false);
  LineReader lines(bytes);
  return bytes.size() != 84 + 50 * triangles && lines.Next() && lines.Word(0).starts_with("solid");
}

// Such as -1.#IND00, which programs built with Visual C++ give as a collapsed triangle's normal.
bool IsWindowsNotANumber(std::string_view word) {
  return word.find(".#") != std::string_view::npos;
}

// assimp accepts a text that stops between two triangles, and names no line for a bad number.
std::string CleanStl(std::string_view text) {
  std::string stl;
  bool ended = false;
  LineReader lines(text);
  while (lines.Next()) {
    ended = lines.Word(0).starts_with("endsolid");
    if (lines.Word(0) == "vertex") {
      stl += fmt::format("vertex {} {} {}\n", lines.FiniteNumber(1), lines.FiniteNumber(2),
                         lines.FiniteNumber(3));
    } else if (lines.Word(0) == "facet" &&
               std::ranges::any_of(lines.words(), IsWindowsNotANumber)) {
      stl += "facet normal 0 0 0\n";
    } else {
      AppendLine(lines, stl);
    }
  }
  if (!ended) lines.Require("\"endsolid\"");
  return stl;
}

}  // namespace

MeshFile GuardFormat(MeshFile file) {
  const std::string& bytes = file.bytes;
  if (file.extension == ".obj") return {".obj", CleanObj(bytes)};
  if (file.extension == ".off" || bytes.starts_with("OFF")) return {".obj", OffAsObj(bytes)};
  if (file.extension == ".ply" || bytes.starts_with("ply")) return {".ply", CleanPly(bytes)};
  if (file.extension == ".stl" && IsTextStl(bytes)) return {".stl", CleanStl(bytes)};
  return file;
}

}  // namespace gnomon
