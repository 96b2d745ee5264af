#include "reference/shadow/caster.h"

#include <utility>

namespace gnomon {

CasterTopology::CasterTopology(const Mesh& mesh)
    : adjacency(BuildAdjacency(mesh)),
      edge_table(adjacency, mesh.triangles.size()),
      triangles(mesh.triangles.size()) {
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    triangles[i] = adjacency.welding.Corners(mesh.triangles[i]);
    if (HasRepeatedCorner(triangles[i])) collapsed.push_back(i);
  }
}

ShadowCaster::ShadowCaster(const Mesh& mesh)
    : ShadowCaster(std::make_shared<const CasterTopology>(mesh), mesh) {}

ShadowCaster::ShadowCaster(std::shared_ptr<const CasterTopology> shared, const Mesh& mesh)
    : topology(std::move(shared)), triangles(topology->triangles), solid(mesh.solid) {
  const std::vector<std::uint32_t>& vertices = topology->adjacency.welding.vertex_of;
  if (vertices.empty()) return;
  positions.resize(vertices.size());
  Vec3d low = Widen(mesh.positions[vertices.front()]);
  Vec3d high = low;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    positions[i] = mesh.positions[vertices[i]];
    low = Min(low, Widen(positions[i]));
    high = Max(high, Widen(positions[i]));
  }
  box_min = low;
  box_max = high;
  planes = FacePlanes(positions, triangles, box_min, box_max);
}

std::optional<ShadowCaster> ShadowCaster::Deformed(const Mesh& moved) const {
  const Welding& welding = topology->adjacency.welding;
  if (moved.positions.size() != welding.welded_of.size() ||
      moved.triangles.size() != triangles.size()) {
    return std::nullopt;
  }
  for (std::size_t i = 0; i < moved.positions.size(); ++i) {
    const std::uint32_t first = welding.vertex_of[welding.welded_of[i]];
    if (first != i && moved.positions[i] != moved.positions[first]) return std::nullopt;
  }
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    // By corner, since comparing whole arrays calls memcmp for each.
    const auto [a, b, c] = welding.Corners(moved.triangles[i]);
    if (a != triangles[i][0] || b != triangles[i][1] || c != triangles[i][2]) return std::nullopt;
  }
  return ShadowCaster(topology, moved);
}

}  // namespace gnomon
