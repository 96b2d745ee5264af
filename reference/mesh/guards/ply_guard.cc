
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/mesh/guards/guards.h"
#include "reference/mesh/guards/ply_rows.h"
#include "reference/mesh/mesh.h"

namespace gnomon {
namespace {

// Whether the coordinates may be finer than floats, and have room for any value.
bool CanMoveOrigin(const PlyHeader& header) {
  for (const PlyElement& element : header.elements) {
    for (const PlyProperty& property : element.properties) {
      if (!property.axis) continue;
      if (header.format == "ascii" ? property.type.is_whole : property.type.bytes != 8)
        return false;
    }
  }
  return true;
}

std::string PropertyLines(const PlyElement& element) {
  std::string text;
  for (const PlyProperty& property : element.properties) {
    text += "property ";
    if (property.length) text.append("list ").append(property.length->name) += ' ';
    text += fmt::format("{} {}\n", property.type.name, property.name);
  }
  return text;
}

// Gathers faces and strips into one element. Only a lone element "face" keeps its other
// properties, such as texture coordinates.
class PlyFaces {
 public:
  explicit PlyFaces(const PlyHeader& header) : format_(header.format) {
    const auto has_faces = [](const PlyElement& each) {
      return each.HoldsFaces() && each.count > 0;
    };
    if (std::ranges::count_if(header.elements, has_faces) != 1) return;
    const PlyElement& only = *std::ranges::find_if(header.elements, has_faces);
    if (only.name == "face") kept_ = &only;
  }

  void AddFace(const PlyRow& row) {
    if (kept_ == nullptr) {
      AddPolygon(row.corners);
    } else {
      Count(row.corners.size());
      bytes_ += row.bytes;
    }
  }

  // -1 starts a new strip. Triangles that repeat an index only join strips.
  void AddStrips(std::span<const std::uint32_t> corners) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      length = corners[i] == std::numeric_limits<std::uint32_t>::max() ? 0 : length + 1;
      if (length < 3) continue;
      const std::uint32_t a = corners[i - 2];
      const std::uint32_t b = corners[i - 1];
      const std::uint32_t c = corners[i];
      if (a == b || b == c || c == a) continue;
      AddPolygon(length % 2 == 1 ? std::array{a, b, c} : std::array{b, a, c});
    }
  }

  std::string Header() const {
    return fmt::format(
        "element face {}\n{}", faces_,
        kept_ != nullptr ? PropertyLines(*kept_) : "property list uint uint vertex_indices\n");
  }
  const std::string& bytes() const { return bytes_; }
  std::size_t triangles() const { return triangles_; }

 private:
  void Count(std::size_t corners) {
    ++faces_;
    if (corners >= 3) triangles_ += corners - 2;
    if (const auto cause = TooManyTriangles(triangles_)) throw InputError(*cause);
  }

  void AddPolygon(std::span<const std::uint32_t> corners) {
    Count(corners.size());
    AddNumber(corners.size());
    for (const std::uint32_t corner : corners) AddNumber(corner);
    if (format_ == "ascii") bytes_ += '\n';
  }

  void AddNumber(std::size_t number) {
    if (format_ == "ascii") {
      bytes_.append(std::to_string(number)) += ' ';
    } else {
      AppendUnsigned(number, 4, format_ == "binary_big_endian", bytes_);
    }
  }

  std::string_view format_;
  const PlyElement* kept_ = nullptr;
  std::string bytes_;
  std::size_t faces_ = 0;
  std::size_t triangles_ = 0;
};

// assimp 5.4 drops a line feed that starts binary data, however the header ends. So where the first
// vertex starts with one, each gets a byte in front.
class PlyVertices {
 public:
  void Add(const PlyRow& row) {
    if (bytes_.empty()) is_padded_ = row.bytes.starts_with('\n');
    if (is_padded_) bytes_ += '\0';
    bytes_ += row.bytes;
  }

  std::string Header(const PlyElement& element) const {
    return fmt::format("element vertex {}\n{}{}", element.count,
                       is_padded_ ? "property uchar padding\n" : "", PropertyLines(element));
  }
  std::string TakeBytes() && { return std::move(bytes_); }

 private:
  std::string bytes_;
  bool is_padded_ = false;
};

}  // namespace

GuardedFile CleanPly(std::string_view bytes, const Vec3d& origin) {
  LineReader lines(bytes);
  const PlyHeader header = ReadPlyHeader(lines);
  const bool is_text = header.format == "ascii";
  GuardedFile ply{".ply", {}, CanMoveOrigin(header) ? origin : Vec3d{}};
  std::string text = fmt::format("ply\nformat {} 1.0\n", header.format);
  PlyVertices vertices;
  PlyFaces faces(header);
  std::string_view data = lines.rest();
  PlyRow row;
  for (const PlyElement& element : header.elements) {
    for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      row.bytes.clear();
      row.corners.clear();
      if (is_text) {
        ReadTextRow(element, ply.origin, lines, row);
      } else {
        ReadBinaryRow(element, ply.origin, header.format == "binary_big_endian", data, row);
      }
      if (element.name == "vertex") vertices.Add(row);
      if (element.name == "face") faces.AddFace(row);
      if (element.name == "tristrips") faces.AddStrips(row.corners);
    }
    if (element.name == "vertex") text += vertices.Header(element);
  }
  if (is_text && lines.Next()) lines.Fail("the file holds more than its header counts");
  ply.bytes = std::move(vertices).TakeBytes();
  if (faces.triangles() > 0 && ply.bytes.empty())
    throw InputError("the file has faces but no vertices");
  // After the header assimp 5.2 drops one line feed, which must not be a byte of binary data.
  text.append(faces.Header()).append(is_text ? "end_header\n" : "end_header\r\n");
  ply.bytes.insert(0, text).append(faces.bytes());
  ply.triangles = faces.triangles();
  return ply;
}

}  // namespace gnomon
