
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "reference/mesh/guards/guards.h"
#include "reference/mesh/line_reader.h"
#include "reference/mesh/mesh.h"
#include "reference/mesh/text_faces.h"

namespace gnomon {
namespace {

// Normals and texture coordinates may be NaN, as such are dropped later.
void AppendAttribute(std::string_view keyword, const LineReader& lines, std::size_t first,
                     std::size_t count, std::string& obj) {
  obj += keyword;
  for (std::size_t i = first; i < first + count; ++i) {
    obj += ' ';
    obj += std::isfinite(lines.FloatOrNan(i)) ? NumberText(lines, i) : "nan";
  }
  obj += '\n';
}

struct ObjCounts {
  std::int64_t vertices = 0;
  std::int64_t uvs = 0;
  std::int64_t normals = 0;

  void Add(std::string_view keyword) {
    if (keyword == "v") ++vertices;
    if (keyword == "vt") ++uvs;
    if (keyword == "vn") ++normals;
  }
};

// Spells faces with indices from 1, so that they may follow all the vertices. A face may name a
// vertex that comes later, so the highest is checked at the end.
class ObjFaces {
 public:
  explicit ObjFaces(std::string_view text) : text_(text) {}

  void Append(const LineReader& lines, const ObjCounts& so_far, std::string& obj) {
    const std::span words = std::span(lines.words()).subspan(1);
    triangles_ = WithFace(triangles_, words.size(), lines);
    corners_.clear();
    for (std::string_view word : words) {
      const std::int64_t vertex = lines.WholeNumberIn(TakePart(word));
      if (vertex == 0 || -vertex > so_far.vertices)
        lines.Fail(NoSuchVertex(vertex, so_far.vertices));
      if (vertex > highest_) {
        highest_ = vertex;
        line_of_highest_ = lines.line();
      }
      corners_.push_back({vertex < 0 ? so_far.vertices + 1 + vertex : vertex,
                          IndexOf(&ObjCounts::uvs, TakePart(word), so_far, lines),
                          IndexOf(&ObjCounts::normals, TakePart(word), so_far, lines)});
    }
    // assimp would give a corner that lacks one the next corner's.
    const bool has_uvs = std::ranges::count(corners_, 0, &Corner::uv) == 0;
    const bool has_normals = std::ranges::count(corners_, 0, &Corner::normal) == 0;
    obj += 'f';
    for (const Corner& corner : corners_) {
      obj.append(" ").append(std::to_string(corner.vertex));
      if (has_uvs) obj.append("/").append(std::to_string(corner.uv));
      if (has_normals) obj.append(has_uvs ? "/" : "//").append(std::to_string(corner.normal));
    }
    obj += '\n';
  }

  // Returns the count of triangles.
  std::size_t Finish(std::int64_t vertices) const {
    if (highest_ > vertices) FailInLine(line_of_highest_, NoSuchVertex(highest_, vertices));
    return triangles_;
  }

 private:
  struct Corner {
    std::int64_t vertex = 0;
    std::int64_t uv = 0;
    std::int64_t normal = 0;
  };

  static std::string_view TakePart(std::string_view& word) {
    const std::string_view part = word.substr(0, word.find('/'));
    word.remove_prefix(std::min(part.size() + 1, word.size()));
    return part;
  }

  // From 1, or 0 if the part names nothing.
  std::int64_t IndexOf(std::int64_t ObjCounts::* kind, std::string_view part,
                       const ObjCounts& so_far, const LineReader& lines) {
    const std::int64_t index = part.empty() ? 0 : lines.WholeNumberIn(part);
    if (index < 0) return std::max<std::int64_t>(so_far.*kind + 1 + index, 0);
    return index <= so_far.*kind || index <= Totals().*kind ? index : 0;
  }

  // Few files need this second pass.
  const ObjCounts& Totals() {
    if (counted_) return totals_;
    ObjCounts totals;
    for (auto lines = LineReader::WithContinuations(text_); lines.Next();)
      totals.Add(lines.Word(0));
    counted_ = true;
    return totals_ = totals;
  }

  std::string_view text_;
  ObjCounts totals_;
  bool counted_ = false;
  std::vector<Corner> corners_;
  std::size_t triangles_ = 0;
  std::int64_t highest_ = 0;
  std::size_t line_of_highest_ = 0;
};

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
  if (const auto cause = TooManyTriangles(header.faces)) lines.Fail(*cause);
  return header;
}

// Returns the new count of triangles. A point or a line adds nothing.
std::size_t AppendOffFace(const LineReader& lines, const OffHeader& header, std::size_t triangles,
                          std::string& obj) {
  const std::size_t corners = lines.Count(0);
  if (corners >= 3) triangles = WithFace(triangles, corners, lines);
  std::string face = "f";
  for (std::size_t corner = 1; corner <= corners; ++corner) {
    const std::size_t vertex = lines.Count(corner);
    if (vertex >= header.vertices) {
      lines.Fail(fmt::format("vertex {} is used, but there are {}", vertex, header.vertices));
    }
    const std::string index = std::to_string(vertex + 1);
    face += " " + index;
    if (header.has_uvs) face += "/" + index;
    if (header.has_normals) face += (header.has_uvs ? "/" : "//") + index;
  }
  if (corners >= 3) obj.append(face) += '\n';
  return triangles;
}

}  // namespace

GuardedFile CleanObj(std::string_view text, const Vec3d& origin) {
  std::string obj;
  std::string after_vertices;
  ObjCounts counts;
  ObjFaces faces(text);
  for (auto lines = LineReader::WithContinuations(text); lines.Next();) {
    const std::string_view keyword = lines.Word(0);
    counts.Add(keyword);
    if (keyword == "v") {
      obj.append("v ").append(PointText(lines, 1, origin)) += '\n';
    } else if (keyword == "vn") {
      AppendAttribute(keyword, lines, 1, 3, obj);
    } else if (keyword == "vt") {
      const bool has_v = lines.words().size() != 2;
      AppendAttribute(keyword, lines, 1, has_v ? 2 : 1, obj);
      if (!has_v) obj.insert(obj.size() - 1, " 0");
    } else if (keyword == "f") {
      faces.Append(lines, counts, after_vertices);
    } else if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
      AppendLine(lines, after_vertices);
    }
  }
  obj += after_vertices;
  return {".obj", std::move(obj), origin, faces.Finish(counts.vertices)};
}

GuardedFile OffAsObj(std::string_view text, const Vec3d& origin) {
  LineReader lines(text);
  const OffHeader header = ReadOffHeader(text, lines);
  std::string obj;
  for (std::size_t vertex = 0; vertex < header.vertices; ++vertex) {
    lines.Require("a vertex");
    obj.append("v ").append(PointText(lines, 0, origin)) += '\n';
    if (header.has_normals) AppendAttribute("vn", lines, 3, 3, obj);
    if (header.has_uvs) AppendAttribute("vt", lines, lines.words().size() - 2, 2, obj);
  }
  std::size_t triangles = 0;
  for (std::size_t face = 0; face < header.faces; ++face) {
    lines.Require("a face");
    triangles = AppendOffFace(lines, header, triangles, obj);
  }
  return {".obj", std::move(obj), origin, triangles};
}

// A line is a group's name, or a triangle: perhaps a colour, nine coordinates, perhaps a texture.
GuardedFile RawAsObj(std::string_view text, const Vec3d& origin) {
  const auto is_name = [](std::string_view word) {
    return word.find_first_of("0123456789+-.") != 0;
  };
  std::string obj;
  std::size_t triangles = 0;
  for (LineReader lines(text); lines.Next();) {
    if (is_name(lines.Word(0))) continue;
    triangles = WithFace(triangles, 3, lines);
    const std::size_t first = lines.words().size() >= 12 && !is_name(lines.Word(11)) ? 3 : 0;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      obj.append("v ").append(PointText(lines, first + 3 * corner, origin)) += '\n';
    }
    obj += "f -3 -2 -1\n";
  }
  return {".obj", std::move(obj), origin, triangles};
}

}  // namespace gnomon
