#include "reference/mesh/mesh.h"

#include <numeric>
#include <utility>

namespace gnomon {

void Influences::Add(std::uint32_t joint, float weight) {
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weight > weights[i]) {
      std::swap(weight, weights[i]);
      std::swap(joint, joints[i]);
    }
  }
}

void Influences::Normalize() {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total == 0) return;
  for (float& weight : weights) weight = static_cast<float>(weight / total);
}

Mesh WithFlatNormals(const Mesh& mesh) {
  Mesh flat{.solid = mesh.solid, .origin = mesh.origin};
  for (const Triangle& triangle : mesh.triangles) {
    const auto first = static_cast<std::uint32_t>(flat.positions.size());
    flat.triangles.push_back({first, first + 1, first + 2});
    const Vec3 normal = Narrow(Normalize(AreaNormal(
        mesh.positions[triangle[0]], mesh.positions[triangle[1]], mesh.positions[triangle[2]])));
    for (const std::uint32_t vertex : triangle) {
      flat.positions.push_back(mesh.positions[vertex]);
      flat.normals.push_back(normal);
      if (!mesh.uvs.empty()) flat.uvs.push_back(mesh.uvs[vertex]);
      if (!mesh.colors.empty()) flat.colors.push_back(mesh.colors[vertex]);
      if (!mesh.influences.empty()) flat.influences.push_back(mesh.influences[vertex]);
    }
  }
  return flat;
}

}  // namespace gnomon
