#include "reference/shadow/silhouette.h"

#include <bit>
#include <cstdlib>

#include "reference/shadow/edge_table.h"
#include "reference/shadow/facing.h"

namespace gnomon {
namespace {

bool IsOutsideBox(const ShadowCaster& caster, const Vec4& light) {
  const Vec3d position = Widen(light).xyz();
  return light.w == 0 || Max(caster.box_min, Min(position, caster.box_max)) != position;
}

// Light from outside a solid has to enter it before it can reach a triangle that faces away.
std::int8_t WeightFacingAway(const ShadowCaster& caster, const Vec4& light, bool every_triangle) {
  return !every_triangle && caster.solid && IsOutsideBox(caster, light) ? 0 : -1;
}

int MultiplicityOf(const Adjacency& adjacency, std::size_t edge, const Silhouette& silhouette) {
  int multiplicity = 0;
  for (const EdgeUse use : adjacency.UsesOf(edge)) {
    multiplicity += silhouette.weights[use.triangle()] * use.direction();
  }
  return multiplicity;
}

inline void AddEdge(const Edge edge, int multiplicity, Silhouette& silhouette) {
  for (int i = 0; i < std::abs(multiplicity); ++i) {
    // Written in place: a copy of the pair would wait for the edge's cache miss.
    std::array<std::uint32_t, 2>& run = silhouette.edges.emplace_back();
    run[multiplicity > 0 ? 0 : 1] = edge.from;
    run[multiplicity > 0 ? 1 : 0] = edge.to;
  }
}

}  // namespace

Silhouette FindSilhouette(const ShadowCaster& caster, const Vec4& light, bool every_triangle) {
  const CasterTopology& topology = *caster.topology;
  const Adjacency& adjacency = topology.adjacency;
  const std::int8_t facing_away = WeightFacingAway(caster, light, every_triangle);
  const FacingBits facing = caster.planes.Facing(caster.positions, caster.triangles, light);
  Silhouette silhouette{.weights = WeightsOf(facing, caster.triangles.size(), facing_away)};
  for (const std::uint32_t triangle : topology.collapsed) silhouette.weights[triangle] = 0;

  const EdgeCandidates candidates = topology.edge_table.Candidates(facing);
  const int step = 1 - facing_away;
  silhouette.edges.reserve(candidates.count * step);
  for (const EdgeCandidates::Block& block : candidates.blocks) {
    for (std::uint64_t left = block.members; left != 0; left &= left - 1) {
      const int bit = std::countr_zero(left);
      const std::size_t edge = block.first_edge + bit;
      const int paired = (block.forwards >> bit & 1) != 0 ? step : -step;
      const bool is_paired = (block.unpaired >> bit & 1) == 0;
      AddEdge(adjacency.edges[edge],
              is_paired ? paired : MultiplicityOf(adjacency, edge, silhouette), silhouette);
    }
  }
  return silhouette;
}

Silhouette FindSilhouettePlainly(const ShadowCaster& caster, const Vec4& light,
                                 bool every_triangle) {
  const std::int8_t facing_away = WeightFacingAway(caster, light, every_triangle);
  Silhouette silhouette{.weights = std::vector<std::int8_t>(caster.triangles.size())};
  for (std::size_t i = 0; i < caster.triangles.size(); ++i) {
    const Triangle& triangle = caster.triangles[i];
    if (HasRepeatedCorner(triangle)) continue;
    silhouette.weights[i] =
        FacesLight(caster.positions, triangle, light) ? std::int8_t{1} : facing_away;
  }
  const Adjacency& adjacency = caster.topology->adjacency;
  for (std::size_t i = 0; i < adjacency.edges.size(); ++i) {
    AddEdge(adjacency.edges[i], MultiplicityOf(adjacency, i, silhouette), silhouette);
  }
  return silhouette;
}

}  // namespace gnomon
