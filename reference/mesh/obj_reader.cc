#include "reference/mesh/own_formats.h"

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/mesh/faces.h"
#include "reference/mesh/line_reader.h"

namespace gnomon {
namespace {

// Counts of "v", "vt" and "vn" lines, in the order in which a corner names them.
using ObjCounts = std::array<std::int64_t, 3>;
using ObjIndices = boost::container::small_vector<std::size_t, 8>;

// Its three lists have lengths of their own.
Mesh ReadObjLists(std::string_view text, const Vec3d& origin) {
  Mesh lists;
  for (auto line = LineReader::WithContinuations(text); line.Next();) {
    const std::string_view keyword = line.Word(0);
    if (keyword == "v") lists.positions.push_back(line.Point(1, origin));
    if (keyword == "vn") lists.normals.push_back(line.PointOrNan(1));
    if (keyword == "vt") {
      lists.uvs.push_back({line.FloatOrNan(1), line.words().size() > 2 ? line.FloatOrNan(2) : 0});
    }
  }
  return lists;
}

// Takes the next index off a corner such as "7//-2", and gives it from 0. It may name nothing.
std::size_t TakeObjIndex(std::string_view& corner, std::int64_t so_far, const LineReader& line) {
  const std::string_view part = corner.substr(0, corner.find('/'));
  corner.remove_prefix(std::min(part.size() + 1, corner.size()));
  const std::int64_t number = part.empty() ? 0 : line.WholeNumberIn(part);
  return static_cast<std::size_t>(number < 0 ? so_far + number : number - 1);
}

// A face has uvs or normals only if each corner does. Those of other faces are then zero.
template <class Value>
void AppendIfAllNamed(const std::vector<Value>& list, const ObjIndices& indices,
                      std::size_t vertices, std::vector<Value>& values) {
  if (std::ranges::all_of(indices, [&](std::size_t index) { return index < list.size(); })) {
    values.resize(vertices - indices.size());
    for (const std::size_t index : indices) values.push_back(list[index]);
  }
  if (!values.empty()) values.resize(vertices);
}

// Each corner becomes a vertex of its own.
void AddObjFace(const LineReader& line, const Mesh& lists, const ObjCounts& so_far, Mesh& part) {
  boost::container::small_vector<std::uint32_t, 8> corners;
  ObjIndices uvs;
  ObjIndices normals;
  for (std::string_view corner : std::span(line.words()).subspan(1)) {
    const std::string_view number = corner.substr(0, corner.find('/'));
    std::size_t vertex = TakeObjIndex(corner, so_far[0], line);
    if (vertex >= lists.positions.size())
      vertex = VertexNumbered(number, lists.positions.size(), line);
    corners.push_back(static_cast<std::uint32_t>(part.positions.size()));
    part.positions.push_back(lists.positions[vertex]);
    uvs.push_back(TakeObjIndex(corner, so_far[1], line));
    normals.push_back(TakeObjIndex(corner, so_far[2], line));
  }
  AddFace({corners.data(), corners.size()}, line, part);
  AppendIfAllNamed(lists.uvs, uvs, part.positions.size(), part.uvs);
  AppendIfAllNamed(lists.normals, normals, part.positions.size(), part.normals);
}

}  // namespace

std::vector<Mesh> ParseObj(std::string_view text, const Vec3d& origin) {
  const Mesh lists = ReadObjLists(text, origin);  // A face may come before its vertices.
  std::vector<Mesh> parts{{.origin = origin}};
  ObjCounts so_far{};
  for (auto line = LineReader::WithContinuations(text); line.Next();) {
    const std::string_view keyword = line.Word(0);
    if (keyword == "v") ++so_far[0];
    if (keyword == "vt") ++so_far[1];
    if (keyword == "vn") ++so_far[2];
    if (keyword == "f") AddObjFace(line, lists, so_far, parts.back());
    const bool starts_part = keyword == "o" || keyword == "g" || keyword == "usemtl";
    if (starts_part && !parts.back().triangles.empty()) parts.push_back({.origin = origin});
  }
  return parts;
}

}  // namespace gnomon
