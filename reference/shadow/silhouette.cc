#include "reference/shadow/silhouette.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "reference/shadow/facing.h"
#include "reference/shadow/terminator.h"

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

using EdgeEnds = std::array<std::uint32_t, 2>;

// Adds the edge as often as the weights of its triangles say.
template <typename WeightOf>
void AddEdge(const Adjacency& adjacency, std::size_t edge, const WeightOf& weight_of,
             std::vector<EdgeEnds>& edges) {
  int multiplicity = 0;
  for (const EdgeUse use : adjacency.UsesOf(edge)) {
    multiplicity += weight_of(use.triangle()) * use.direction();
  }
  const auto [from, to] = adjacency.edges[edge];
  for (int i = 0; i < std::abs(multiplicity); ++i) {
    edges.push_back(multiplicity > 0 ? EdgeEnds{from, to} : EdgeEnds{to, from});
  }
}

// Without a branch, since the directions are as good as random.
EdgeEnds EndsOf(const Edge* edges, DirectedEdge edge) {
  const auto both = std::bit_cast<std::uint64_t>(edges[edge / 2]);
  return std::bit_cast<EdgeEnds>(std::rotl(both, static_cast<int>(edge % 2 * 32)));
}

std::vector<std::int8_t> WeightsOf(const CasterTopology& topology, const Facing& facing,
                                   std::int8_t facing_away) {
  const std::vector<std::uint32_t>& places = topology.patches.place_of;
  std::vector<std::int8_t> weights(places.size());
  std::ranges::transform(places, weights.begin(), [&](std::uint32_t place) {
    return static_cast<std::int8_t>(facing_away + (1 - facing_away) * int{facing.IsLit(place)});
  });
  for (const std::uint32_t triangle : topology.collapsed) weights[triangle] = 0;
  return weights;
}

}  // namespace

std::span<const EdgeEnds> SilhouetteSearch::Find(const ShadowCaster& caster, const Vec4& light,
                                                 bool every_triangle) {
  const Adjacency& adjacency = caster.topology->adjacency;
  const Patches& patches = caster.topology->patches;
  caster.facing_test.Run(patches, caster.positions, light, facing_);
  const std::span<const DirectedEdge> terminator = FindTerminator(patches, facing_, terminator_);

  const std::int8_t facing_away = WeightFacingAway(caster, light, every_triangle);
  edges_.resize(terminator.size() * (1 - facing_away));
  const auto end = std::ranges::transform(terminator, edges_.begin(),
                                          [edges = adjacency.edges.data()](DirectedEdge edge) {
                                            return EndsOf(edges, edge);
                                          })
                       .out;
  if (facing_away != 0) std::copy(edges_.begin(), end, end);
  const auto weight_of = [&](std::uint32_t i) { return IsLit(caster, i) ? 1 : facing_away; };
  for (const std::uint32_t edge : patches.unpaired) AddEdge(adjacency, edge, weight_of, edges_);
  return edges_;
}

Silhouette FindSilhouette(const ShadowCaster& caster, const Vec4& light, bool every_triangle) {
  const Adjacency& adjacency = caster.topology->adjacency;
  const Patches& patches = caster.topology->patches;
  Facing facing;
  caster.facing_test.Run(patches, caster.positions, light, facing);
  const std::int8_t facing_away = WeightFacingAway(caster, light, every_triangle);
  Silhouette silhouette{.weights = WeightsOf(*caster.topology, facing, facing_away)};

  // A bit for each directed edge puts them in order. An unpaired edge sets both of its own.
  std::vector<std::uint64_t> marks(adjacency.edges.size() / 32 + 1);
  std::vector<DirectedEdge> room;
  const std::span<const DirectedEdge> terminator = FindTerminator(patches, facing, room);
  for (const DirectedEdge edge : terminator) marks[edge / 64] |= std::uint64_t{1} << edge % 64;
  for (const std::uint32_t edge : patches.unpaired) {
    marks[edge / 32] |= std::uint64_t{3} << edge % 32 * 2;
  }

  silhouette.edges.reserve(terminator.size() * (1 - facing_away) + patches.unpaired.size());
  const auto weight_of = [&](std::uint32_t i) { return silhouette.weights[i]; };
  for (std::uint32_t word = 0; word < marks.size(); ++word) {
    for (std::uint64_t left = marks[word]; left != 0;) {
      const int bit = std::countr_zero(left);
      const DirectedEdge edge = 64 * word + bit;
      const std::uint64_t both = std::uint64_t{3} << (bit & ~1);
      if ((left & both) == both) {
        AddEdge(adjacency, edge / 2, weight_of, silhouette.edges);
      } else {
        for (int i = 0; i < 1 - facing_away; ++i) {
          silhouette.edges.push_back(EndsOf(adjacency.edges.data(), edge));
        }
      }
      left &= ~both;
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
  const auto weight_of = [&](std::uint32_t i) { return silhouette.weights[i]; };
  for (std::size_t i = 0; i < adjacency.edges.size(); ++i) {
    AddEdge(adjacency, i, weight_of, silhouette.edges);
  }
  return silhouette;
}

}  // namespace gnomon
