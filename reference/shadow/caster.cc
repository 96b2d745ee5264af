#include "reference/shadow/caster.h"

namespace gnomon {
namespace {

void TakePositions(const Mesh& mesh, ShadowCaster& caster) {
  const std::vector<std::uint32_t>& vertices = caster.adjacency.welding.vertex_of;
  caster.positions.clear();
  caster.positions.reserve(vertices.size());
  for (const std::uint32_t vertex : vertices) caster.positions.push_back(mesh.positions[vertex]);

  if (!vertices.empty()) caster.box_min = caster.box_max = Widen(caster.positions.front());
  for (const Vec3& position : caster.positions) {
    caster.box_min = Min(caster.box_min, Widen(position));
    caster.box_max = Max(caster.box_max, Widen(position));
  }
}

}  // namespace

ShadowCaster::ShadowCaster(const Mesh& mesh) : adjacency(BuildAdjacency(mesh)), solid(mesh.solid) {
  const Welding& welding = adjacency.welding;
  triangles.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) triangles.push_back(welding.Corners(triangle));
  TakePositions(mesh, *this);
}

std::optional<ShadowCaster> ShadowCaster::Deformed(const Mesh& moved) const {
  const Welding& welding = adjacency.welding;
  if (moved.positions.size() != welding.welded_of.size() ||
      moved.triangles.size() != triangles.size()) {
    return std::nullopt;
  }
  for (std::size_t i = 0; i < moved.positions.size(); ++i) {
    const std::uint32_t first = welding.vertex_of[welding.welded_of[i]];
    if (moved.positions[i] != moved.positions[first]) return std::nullopt;
  }
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    if (welding.Corners(moved.triangles[i]) != triangles[i]) return std::nullopt;
  }
  ShadowCaster deformed = *this;
  deformed.solid = moved.solid;
  TakePositions(moved, deformed);
  return deformed;
}

}  // namespace gnomon
