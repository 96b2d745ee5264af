// Each guard says what assimp 5.2 does without it.
#include "reference/mesh/format_guards.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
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

struct PlyElement {
  std::string name{};
  std::size_t count = 0;
  std::vector<bool> is_list{};  // For each property.
};

void AppendPlyElement(const PlyElement& element, LineReader& lines, std::string& ply) {
  for (std::size_t i = 0; i < element.count; ++i) {
    lines.Require(element.name);
    std::size_t words = 0;
    for (const bool is_list : element.is_list) words += 1 + (is_list ? lines.Count(words) : 0);
    if (words > lines.words().size()) lines.Fail("the line is cut short");
    AppendLine(lines, ply);
  }
}

// assimp never returns from a header with no end, and repeats the last line of a text that is cut
// short.
std::string CleanPly(std::string_view text) {
  std::string ply;
  std::vector<PlyElement> elements;
  bool is_text = true;
  LineReader lines(text);
  for (std::string_view keyword; keyword != "end_header";) {
    lines.Require("\"end_header\"");
    keyword = lines.Word(0);
    if (keyword == "format") is_text = lines.Word(1) == "ascii";
    if (keyword == "element") {
      elements.push_back({fmt::format("an element \"{:.40}\"", lines.Word(1)), lines.Count(2)});
      if (elements.back().count > text.size()) lines.Fail("the file is too short to hold so many");
    }
    if (keyword == "property" && !elements.empty()) {
      elements.back().is_list.push_back(lines.Word(1) == "list");
    }
    AppendLine(lines, ply);
  }
  // After the header assimp drops one line feed, which must not be the first byte of the data.
  if (!is_text) return ply.insert(ply.size() - 1, "\r").append(lines.rest());
  for (const PlyElement& element : elements) AppendPlyElement(element, lines, ply);
  return ply;
}

// A binary file's 80-byte header may start with "solid" too; its size gives it away.
bool IsTextStl(std::string_view bytes) {
  std::uint64_t triangles = 0;
  for (std::size_t i = std::min<std::size_t>(84, bytes.size()); i > 80; --i) {
    triangles = 256 * triangles + static_cast<unsigned char>(bytes[i - 1]);
  }
  LineReader lines(bytes);
  return bytes.size() != 84 + 50 * triangles && lines.Next() && lines.Word(0).starts_with("solid");
}

// assimp accepts a text that stops between two triangles.
std::string CleanStl(std::string_view text) {
  std::string stl;
  bool ended = false;
  LineReader lines(text);
  while (lines.Next()) {
    ended = lines.Word(0).starts_with("endsolid");
    AppendLine(lines, stl);
  }
  if (!ended) lines.Require("\"endsolid\"");
  return stl;
}

}  // namespace

MeshFile GuardFormat(MeshFile file) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string& bytes = file.bytes;
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  if (bytes.empty()) throw InputError("the file is empty");
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    throw InputError("the file is UTF-16; save it as UTF-8");
  }
  for (char& c : file.extension) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;

  if (file.extension == ".obj") return {".obj", CleanObj(bytes)};
  if (file.extension == ".off" || bytes.starts_with("OFF")) return {".obj", OffAsObj(bytes)};
  if (file.extension == ".ply" || bytes.starts_with("ply")) return {".ply", CleanPly(bytes)};
  if (file.extension == ".stl" && IsTextStl(bytes)) return {".stl", CleanStl(bytes)};
  return file;
}

}  // namespace gnomon
