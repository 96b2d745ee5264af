#include "reference/shadow/caster.h"

namespace gnomon {

ShadowCaster::ShadowCaster(const Mesh& mesh) : adjacency(BuildAdjacency(mesh)), solid(mesh.solid) {
  const Welding& welding = adjacency.welding;
  positions.reserve(welding.vertex_of.size());
  for (const std::uint32_t vertex : welding.vertex_of) positions.push_back(mesh.positions[vertex]);
  triangles.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) triangles.push_back(welding.Corners(triangle));

  if (!positions.empty()) box_min = box_max = Widen(positions.front());
  for (const Vec3& position : positions) {
    box_min = Min(box_min, Widen(position));
    box_max = Max(box_max, Widen(position));
  }
}

}  // namespace gnomon
