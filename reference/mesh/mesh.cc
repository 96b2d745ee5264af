#include "reference/mesh/mesh.h"

#include <fmt/format.h>
#include <numeric>
#include <string_view>
#include <utility>

namespace gnomon {
namespace {

std::optional<std::string> Beyond(std::size_t limit, std::size_t count, std::string_view what) {
  if (count <= limit) return std::nullopt;
  return fmt::format("{} {}, but the limit is {}", count, what, limit);
}

}  // namespace

std::optional<std::string> TooManyTriangles(std::size_t triangles) {
  return Beyond(kMaxTriangles, triangles, "triangles");
}

std::optional<std::string> TooManyCorners(std::size_t corners) {
  return Beyond(kMaxPolygonCorners, corners, "corners in one polygon");
}

std::optional<std::string> TooManyNodes(std::size_t nodes, std::size_t levels) {
  if (auto cause = Beyond(kMaxNodeLevels, levels, "levels of nesting")) return cause;
  return Beyond(kMaxNodes, nodes, "nodes");
}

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
