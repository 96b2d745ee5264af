#include "reference/mesh/faces.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/mesh/triangulate.h"

namespace gnomon {
namespace {

std::optional<std::string> BeyondLimits(std::size_t corners, const Mesh& mesh) {
  if (auto cause = TooManyCorners(corners)) return cause;
  return TooManyTriangles(mesh.triangles.size() + corners - 2);
}

void CopyVertex(const Mesh& from, std::uint32_t vertex, Mesh& to) {
  to.positions.push_back(from.positions[vertex]);
  if (!from.normals.empty()) {
    const Vec3& normal = from.normals[vertex];
    to.normals.push_back(IsFinite(normal) ? Narrow(Normalize(Widen(normal))) : Vec3{});
  }
  if (!from.uvs.empty()) {
    const Vec2& uv = from.uvs[vertex];
    to.uvs.push_back(IsFinite({uv.x, uv.y, 0}) ? uv : Vec2{});
  }
  if (!from.influences.empty()) to.influences.push_back(from.influences[vertex]);
}

}  // namespace

std::uint32_t VertexNumbered(std::string_view word, std::size_t vertices, const LineReader& lines) {
  const std::int64_t number = lines.WholeNumberIn(word);
  if (number < 1 || std::cmp_greater(number, vertices)) {
    lines.Fail(
        fmt::format("there is no vertex {}: the {} vertices count from 1", number, vertices));
  }
  return static_cast<std::uint32_t>(number - 1);
}

void AddFace(std::span<const std::uint32_t> corners, const LineReader& lines, Mesh& mesh) {
  if (corners.size() < 3) lines.Fail("the face is cut short: it has fewer than 3 corners");
  if (const auto cause = BeyondLimits(corners.size(), mesh)) lines.Fail(*cause);
  Triangulate(mesh.positions, corners, mesh.triangles);
}

void AddFace(std::span<const std::uint32_t> corners, std::size_t face, Mesh& mesh) {
  if (corners.size() < 3) return;
  if (const auto cause = BeyondLimits(corners.size(), mesh)) {
    throw InputError(fmt::format("face {}: {}", face, *cause));
  }
  for (const std::uint32_t vertex : corners) {
    if (vertex >= mesh.positions.size()) {
      throw InputError(fmt::format("face {} uses vertex {}, but there are only {}", face, vertex,
                                   mesh.positions.size()));
    }
    if (!IsFinite(mesh.positions[vertex])) {
      throw InputError(fmt::format("vertex {}: a coordinate is not a finite number", vertex));
    }
  }
  Triangulate(mesh.positions, corners, mesh.triangles);
}

Mesh UsedPart(Mesh mesh) {
  Mesh used{.triangles = std::move(mesh.triangles), .origin = mesh.origin};
  std::vector<std::optional<std::uint32_t>> numbers(mesh.positions.size());
  for (Triangle& triangle : used.triangles) {
    for (std::uint32_t& corner : triangle) {
      std::optional<std::uint32_t>& number = numbers[corner];
      if (!number) {
        number = static_cast<std::uint32_t>(used.positions.size());
        CopyVertex(mesh, corner, used);
      }
      corner = *number;
    }
  }
  if (std::ranges::find(used.normals, Vec3{}) != used.normals.end()) used.normals.clear();
  return used;
}

}  // namespace gnomon
