#include "reference/render/passes/vertex_lighting.h"

#include <algorithm>
#include <array>
#include <limits>

namespace gnomon {

VisibleSurface SurfaceSeenFrom(const Vec3d& eye, const Mesh& mesh, const Matrix& object_to_world) {
  const Matrix normal_matrix = NormalMatrix(object_to_world);
  std::vector<SurfaceVertex> placed(mesh.positions.size());
  for (std::uint32_t i = 0; i < placed.size(); ++i) {
    const Vec3d normal = mesh.normals.empty() ? Vec3d{} : Widen(mesh.normals[i]);
    placed[i] = {i, TransformPoint(object_to_world, Widen(mesh.positions[i])),
                 Normalize(TransformDirection(normal_matrix, normal))};
  }

  VisibleSurface surface;
  surface.corners.reserve(3 * mesh.triangles.size());
  const auto add = [&](std::uint32_t vertex, const Vec3d& normal) {
    surface.vertices.push_back({vertex, placed[vertex].position, normal});
    return static_cast<std::uint32_t>(surface.vertices.size() - 1);
  };

  // For each vertex of the mesh, its copies with the normal as given and reversed.
  constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::array<std::uint32_t, 2>> copies(placed.size(), {kNone, kNone});
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3d& a = placed[triangle[0]].position;
    Vec3d face = Cross(placed[triangle[1]].position - a, placed[triangle[2]].position - a);
    if (Dot(face, eye - a) < 0) face = -face;
    for (const std::uint32_t vertex : triangle) {
      const Vec3d& normal = placed[vertex].normal;
      const double agreement = Dot(normal, face);
      if (agreement == 0) {
        surface.corners.push_back(add(vertex, Normalize(face)));
        continue;
      }
      std::uint32_t& copy = copies[vertex][agreement > 0 ? 0 : 1];
      if (copy == kNone) copy = add(vertex, agreement > 0 ? normal : -normal);
      surface.corners.push_back(copy);
    }
  }
  return surface;
}

Float4 DiffuseColor(const SurfaceVertex& vertex, const Vec4d& light, const Vec3d& full) {
  const double cosine = Dot(vertex.normal, Normalize(light.xyz() - light.w * vertex.position));
  const Vec3 color = Narrow(std::min(1.0, std::max(0.0, cosine)) * full);
  return {color.x, color.y, color.z, 0};
}

}  // namespace gnomon
