#include "reference/mesh/own_formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <initializer_list>
#include <span>

#include "reference/base/input_error.h"
#include "reference/mesh/faces.h"
#include "reference/mesh/ply_header.h"
#include "reference/mesh/weld.h"

namespace gnomon {
namespace {

// The data after the header, as text or bytes. A row has the values of each of its properties.
class PlyRows {
 public:
  PlyRows(std::string_view format, const LineReader& lines)
      : is_text_(format == "ascii"),
        is_big_(format == "binary_big_endian"),
        lines_(lines),
        bytes_(lines.rest()) {}

  const std::vector<std::vector<double>>& Next(const PlyElement& element) {
    element_ = element.name;
    if (is_text_ && !lines_.Next()) lines_.Fail(CutShort());
    word_ = 0;
    row_.resize(element.properties.size());
    for (std::size_t i = 0; i < row_.size(); ++i) {
      const PlyProperty& property = element.properties[i];
      const double length = property.length ? Take(*property.length) : 1;
      if (!(length >= 0)) throw InputError("a list's length is negative");
      for (row_[i].clear(); static_cast<double>(row_[i].size()) < length;)
        row_[i].push_back(Take(property.type));
    }
    return row_;
  }

  void RequireEnd() {
    if (is_text_ && lines_.Next()) lines_.Fail("the file holds more than its header counts");
  }

 private:
  std::string CutShort() const {
    return fmt::format("the file is cut short: an element \"{:.40}\" is missing", element_);
  }

  double Take(const PlyType& type) {
    if (is_text_ && type.is_whole) return static_cast<double>(lines_.WholeNumber(word_++));
    if (is_text_) return lines_.NumberOrNan(word_++);  // A scanner's unused vertices may be NaN.
    if (bytes_.size() < type.bytes) throw InputError(CutShort());
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < type.bytes; ++i) {
      bits = bits << 8 | static_cast<unsigned char>(bytes_[is_big_ ? i : type.bytes - 1 - i]);
    }
    bytes_.remove_prefix(type.bytes);
    if (type.bytes == 8) return std::bit_cast<double>(bits);
    if (!type.is_whole) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    const std::uint64_t sign =
        type.name.starts_with('u') ? 0 : std::uint64_t{1} << (8 * type.bytes - 1);
    return static_cast<double>(bits ^ sign) - static_cast<double>(sign);
  }

  bool is_text_;
  bool is_big_;
  LineReader lines_;
  std::string_view bytes_;
  std::string_view element_;
  std::size_t word_ = 0;
  std::vector<std::vector<double>> row_;
};

// The place of the first property that has one of the names.
std::optional<std::size_t> PlyColumn(const PlyElement& element,
                                     std::initializer_list<std::string_view> names,
                                     bool is_list = false) {
  for (std::size_t i = 0; i < element.properties.size(); ++i) {
    const PlyProperty& property = element.properties[i];
    if (property.length.has_value() == is_list && std::ranges::count(names, property.name) > 0)
      return i;
  }
  return std::nullopt;
}

void ReadPlyVertices(const PlyElement& element, PlyRows& rows, Mesh& mesh) {
  const auto axis = [&](std::string_view name) {
    if (const auto column = PlyColumn(element, {name})) return *column;
    FailInLine(element.line, fmt::format(R"(the element "vertex" has no property "{}")", name));
  };
  const std::array xyz{axis("x"), axis("y"), axis("z")};
  const auto nx = PlyColumn(element, {"nx", "normal_x"});
  const auto ny = PlyColumn(element, {"ny", "normal_y"});
  const auto nz = PlyColumn(element, {"nz", "normal_z"});
  const auto u = PlyColumn(element, {"u", "s", "tx", "texture_u"});
  const auto v = PlyColumn(element, {"v", "t", "ty", "texture_v"});
  for (std::size_t i = 0; i < element.count; ++i) {
    const auto& row = rows.Next(element);
    mesh.positions.push_back(
        Narrow(Vec3d{row[xyz[0]][0], row[xyz[1]][0], row[xyz[2]][0]} - mesh.origin));
    if (nx && ny && nz)
      mesh.normals.push_back(Narrow(Vec3d{row[*nx][0], row[*ny][0], row[*nz][0]}));
    if (u && v)
      mesh.uvs.push_back({static_cast<float>(row[*u][0]), static_cast<float>(row[*v][0])});
  }
}

// A face's texture coordinates may differ from its neighbours'.
void GiveOwnVertices(std::vector<std::uint32_t>& corners, std::span<const double> uvs, Mesh& mesh) {
  mesh.uvs.resize(mesh.positions.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    mesh.positions.push_back(mesh.positions[corners[i]]);
    if (!mesh.normals.empty()) mesh.normals.push_back(mesh.normals[corners[i]]);
    mesh.uvs.push_back({static_cast<float>(uvs[2 * i]), static_cast<float>(uvs[2 * i + 1])});
    corners[i] = static_cast<std::uint32_t>(mesh.positions.size() - 1);
  }
}

std::uint32_t PlyIndex(double index, std::size_t face, std::size_t vertices) {
  if (std::trunc(index) != index || index < 0 || index >= static_cast<double>(vertices)) {
    throw InputError(
        fmt::format("face {} uses vertex {}, but there are only {}", face, index, vertices));
  }
  return static_cast<std::uint32_t>(index);
}

// -1 starts a new strip. Triangles that repeat an index only join strips.
void AddPlyStrips(std::span<const double> list, std::size_t face, std::size_t vertices,
                  Mesh& mesh) {
  for (std::size_t i = 0, length = 0; i < list.size(); ++i) {
    length = list[i] == -1 || list[i] == 0xffffffff ? 0 : length + 1;
    if (length < 3) continue;
    const auto at = [&](std::size_t back) { return PlyIndex(list[i - back], face, vertices); };
    const Triangle triangle{at(1 + length % 2), at(2 - length % 2), at(0)};
    if (!HasRepeatedCorner(triangle)) AddFace(triangle, face, mesh);
  }
}

void ReadPlyFaces(const PlyElement& element, std::size_t vertices, PlyRows& rows, Mesh& mesh) {
  const auto indices = PlyColumn(element, {"vertex_indices", "vertex_index"}, true);
  const auto uvs = PlyColumn(element, {"texcoord"}, true);
  std::vector<std::uint32_t> corners;
  for (std::size_t face = 0; face < element.count; ++face) {
    if (!indices) {
      FailInLine(element.line,
                 fmt::format(R"(the element "{}" has no list "vertex_indices")", element.name));
    }
    const auto& row = rows.Next(element);
    if (element.name == "tristrips") {
      AddPlyStrips(row[*indices], face, vertices, mesh);
    } else if (row[*indices].size() >= 3) {
      corners.clear();
      for (const double index : row[*indices]) corners.push_back(PlyIndex(index, face, vertices));
      if (uvs && row[*uvs].size() == 2 * corners.size()) GiveOwnVertices(corners, row[*uvs], mesh);
      AddFace(corners, face, mesh);
    }
  }
}

}  // namespace

Mesh ParsePly(std::string_view bytes, const Vec3d& origin) {
  LineReader lines(bytes);
  const PlyHeader header = ReadPlyHeader(lines);
  PlyRows rows(header.format, lines);
  Mesh mesh{.origin = origin};
  std::optional<std::size_t> vertices;
  std::vector<std::pair<const PlyElement*, PlyRows>> early_faces;  // Before their vertices.
  for (const PlyElement& element : header.elements) {
    const bool has_faces = element.name == "face" || element.name == "tristrips";
    if (element.name == "vertex") {
      ReadPlyVertices(element, rows, mesh);
      vertices = element.count;
    } else if (has_faces && vertices) {
      ReadPlyFaces(element, *vertices, rows, mesh);
    } else {
      if (has_faces) early_faces.emplace_back(&element, rows);
      for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i)
        rows.Next(element);
    }
  }
  for (auto& [element, start] : early_faces)
    ReadPlyFaces(*element, vertices.value_or(0), start, mesh);
  rows.RequireEnd();
  return mesh;
}

}  // namespace gnomon
