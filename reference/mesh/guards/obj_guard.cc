#include "reference/mesh/guards/obj_guard.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/mesh/guards/spelling.h"
#include "reference/mesh/line_reader.h"
#include "reference/mesh/mesh_limits.h"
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

// A face may name a vertex that comes later, so the highest is checked at the end.
class ObjFaces {
 public:
  void Append(const LineReader& lines, std::size_t vertices_so_far, std::string& obj) {
    const std::span corners = std::span(lines.words()).subspan(1);
    triangles_ = WithFace(triangles_, corners.size(), lines);
    obj += 'f';
    for (std::string_view corner : corners) {
      const std::int64_t vertex = TakeIndex(corner, lines);
      if (vertex == 0 || std::cmp_greater(-vertex, vertices_so_far)) {
        lines.Fail(NoSuchVertex(vertex, vertices_so_far));
      }
      if (vertex > highest_) {
        highest_ = vertex;
        line_of_highest_ = lines.line();
      }
      obj.append(" ").append(std::to_string(vertex));
      while (corner.starts_with('/')) {
        obj += '/';
        corner.remove_prefix(1);
        if (corner.empty() || corner.starts_with('/')) continue;
        obj += std::to_string(TakeIndex(corner, lines));
      }
    }
    obj += '\n';
  }

  void Finish(std::size_t vertices) const {
    if (triangles_ == 0) throw InputError("the file has no triangles");
    if (std::cmp_greater(highest_, vertices)) {
      FailInLine(line_of_highest_, NoSuchVertex(highest_, vertices));
    }
  }

 private:
  static std::int64_t TakeIndex(std::string_view& corner, const LineReader& lines) {
    const std::string_view index = corner.substr(0, corner.find('/'));
    corner.remove_prefix(index.size());
    return lines.WholeNumberIn(index);
  }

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

std::string CleanObj(std::string_view text, const Vec3d& origin) {
  std::string obj;
  std::size_t vertices = 0;
  ObjFaces faces;
  for (LineReader lines(text); lines.Next();) {
    const std::string_view keyword = lines.Word(0);
    if (keyword == "v") {
      obj.append("v ").append(PointText(lines, 1, origin)) += '\n';
      ++vertices;
    } else if (keyword == "vn") {
      AppendAttribute(keyword, lines, 1, 3, obj);
    } else if (keyword == "vt") {
      const bool has_v = lines.words().size() != 2;
      AppendAttribute(keyword, lines, 1, has_v ? 2 : 1, obj);
      if (!has_v) obj.insert(obj.size() - 1, " 0");
    } else if (keyword == "f") {
      faces.Append(lines, vertices, obj);
    } else if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
      AppendLine(lines, obj);
    }
  }
  faces.Finish(vertices);
  return obj;
}

std::string OffAsObj(std::string_view text, const Vec3d& origin) {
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
  if (triangles == 0) throw InputError("the file has no triangles");
  return obj;
}

// A line is a group's name, or a triangle: perhaps a colour, nine coordinates, perhaps a texture.
std::string RawAsObj(std::string_view text, const Vec3d& origin) {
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
  if (triangles == 0) throw InputError("the file has no triangles");
  return obj;
}

}  // namespace gnomon
