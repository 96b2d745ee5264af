#include "reference/shadow/caster.h"

#include <cstring>
#include <utility>

namespace gnomon {
namespace {

// A position, and a float that means nothing.
using WidePosition = float __attribute__((vector_size(16)));

WidePosition Least(WidePosition a, WidePosition b) { return a < b ? a : b; }
WidePosition Greatest(WidePosition a, WidePosition b) { return a > b ? a : b; }

}  // namespace

CasterTopology::CasterTopology(const Mesh& mesh)
    : adjacency(BuildAdjacency(mesh)), triangles(mesh.triangles.size()) {
  const Welding& welding = adjacency.welding;
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    triangles[i] = welding.Corners(mesh.triangles[i]);
    if (HasRepeatedCorner(triangles[i])) collapsed.push_back(i);
  }
  seams.reserve(welding.welded_of.size() - welding.vertex_of.size());
  for (std::uint32_t i = 0; i < welding.welded_of.size(); ++i) {
    const std::uint32_t first = welding.vertex_of[welding.welded_of[i]];
    if (first != i) seams.push_back({i, first});
  }
  patches = CutIntoPatches(adjacency, triangles);
}

ShadowCaster::ShadowCaster(const Mesh& mesh)
    : ShadowCaster(std::make_shared<const CasterTopology>(mesh), mesh.solid) {
  TakePositions(mesh.positions);
  facing_test.MakePlanes(topology->patches, positions);
}

ShadowCaster::ShadowCaster(std::shared_ptr<const CasterTopology> shared, bool is_solid)
    : topology(std::move(shared)), triangles(topology->triangles), solid(is_solid) {}

void ShadowCaster::TakePositions(std::span<const Vec3> of_mesh) {
  const std::span<const std::uint32_t> vertices = topology->adjacency.welding.vertex_of;
  if (vertices.empty()) return;
  positions.resize(vertices.size());
  Vec3* const welded = positions.data();
  // Any but the last has a float after it, here and in the mesh.
  const auto copy = [&](std::size_t i) {
    WidePosition wide;
    std::memcpy(&wide, &of_mesh[vertices[i]], sizeof wide);
    std::memcpy(static_cast<void*>(welded + i), &wide, sizeof wide);
    return wide;
  };
  const Vec3 last = of_mesh[vertices.back()];
  WidePosition low{last.x, last.y, last.z};
  WidePosition high = low;
  // Two at a time, since each comparison waits for the one before.
  for (std::size_t i = 0; i + 1 < vertices.size(); i += 2) {
    const WidePosition a = copy(i);
    const WidePosition b = i + 2 < vertices.size() ? copy(i + 1) : a;
    low = Least(low, Least(a, b));
    high = Greatest(high, Greatest(a, b));
  }
  positions.back() = last;
  box_min = {low[0], low[1], low[2]};
  box_max = {high[0], high[1], high[2]};
  facing_test = FacingTest(box_min, box_max);
}

bool ShadowCaster::Pose(std::span<const Vec3> moved) {
  if (moved.size() != topology->adjacency.welding.welded_of.size()) return false;
  for (const auto& [vertex, first] : topology->seams) {
    if (moved[vertex] != moved[first]) return false;
  }
  TakePositions(moved);
  return true;
}

std::optional<ShadowCaster> ShadowCaster::Deformed(const Mesh& moved) const {
  ShadowCaster posed(topology, moved.solid);
  if (moved.triangles.size() != triangles.size() || !posed.Pose(moved.positions)) {
    return std::nullopt;
  }
  const Welding& welding = topology->adjacency.welding;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    // By corner, since comparing whole arrays calls memcmp for each.
    const auto [a, b, c] = welding.Corners(moved.triangles[i]);
    if (a != triangles[i][0] || b != triangles[i][1] || c != triangles[i][2]) return std::nullopt;
  }
  return posed;
}

}  // namespace gnomon
