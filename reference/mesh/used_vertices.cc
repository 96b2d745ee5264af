#include "reference/mesh/used_vertices.h"

#include <algorithm>
#include <utility>

namespace gnomon {

UsedVertices::UsedVertices(const Mesh& source)
    : source_(source), numbers_(source.positions.size()), copy_{.origin = source.origin} {}

std::uint32_t UsedVertices::Use(std::uint32_t vertex) {
  if (numbers_[vertex]) return *numbers_[vertex];
  numbers_[vertex] = static_cast<std::uint32_t>(copy_.positions.size());
  copy_.positions.push_back(source_.positions[vertex]);
  if (!source_.normals.empty()) {
    const Vec3& normal = source_.normals[vertex];
    copy_.normals.push_back(IsFinite(normal) ? Narrow(Normalize(Widen(normal))) : Vec3{});
  }
  if (!source_.uvs.empty()) {
    const Vec2& uv = source_.uvs[vertex];
    copy_.uvs.push_back(IsFinite({uv.x, uv.y, 0}) ? uv : Vec2{});
  }
  if (!source_.influences.empty()) copy_.influences.push_back(source_.influences[vertex]);
  return *numbers_[vertex];
}

Mesh UsedVertices::MeshOf(std::vector<Triangle> triangles) && {
  copy_.triangles = std::move(triangles);
  if (std::ranges::find(copy_.normals, Vec3{}) != copy_.normals.end()) copy_.normals.clear();
  return std::move(copy_);
}

}  // namespace gnomon
