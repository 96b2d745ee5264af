#include "reference/shadow/silhouette.h"

#include <cstdlib>

#include "reference/math/predicates.h"

namespace gnomon {
namespace {

bool IsOutsideBox(const ShadowCaster& caster, const Vec4& light) {
  const Vec3d position = Widen(light).xyz();
  return light.w == 0 || Max(caster.box_min, Min(position, caster.box_max)) != position;
}

std::vector<std::int8_t> WeighTriangles(const ShadowCaster& caster, const Vec4& light,
                                        bool every_triangle) {
  // Light from outside a solid has to enter it before it can reach a triangle that faces away.
  const std::int8_t facing_away =
      !every_triangle && caster.solid && IsOutsideBox(caster, light) ? 0 : -1;
  const std::vector<Vec3>& at = caster.positions;
  std::vector<std::int8_t> weights(caster.triangles.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const auto [a, b, c] = caster.triangles[i];
    if (a == b || b == c || c == a) continue;
    // A triangle whose plane holds the light counts as facing it. Otherwise a side would lie in
    // that triangle, and the two would fight for depth.
    weights[i] = SideOf(at[a], at[b], at[c], light) >= 0 ? std::int8_t{1} : facing_away;
  }
  return weights;
}

}  // namespace

Silhouette FindSilhouette(const ShadowCaster& caster, const Vec4& light, bool every_triangle) {
  Silhouette silhouette{.weights = WeighTriangles(caster, light, every_triangle)};
  const Adjacency& adjacency = caster.adjacency;
  for (std::size_t i = 0; i < adjacency.edges.size(); ++i) {
    int multiplicity = 0;
    for (const EdgeUse use : adjacency.UsesOf(i)) {
      multiplicity += silhouette.weights[use.triangle()] * use.direction();
    }
    if (multiplicity == 0) continue;
    const auto [from, to] = adjacency.edges[i];
    silhouette.edges.insert(silhouette.edges.end(), std::abs(multiplicity),
                            multiplicity > 0 ? std::array{from, to} : std::array{to, from});
  }
  return silhouette;
}

}  // namespace gnomon
