// Every triangle, turned to face the light, has a closed volume of its own. Their sum counts the
// triangles between a point and the light. Where two meet, their sides cancel or add up, and what
// is left is the silhouette. So a mesh need not be closed, manifold or consistently wound.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/math/vector.h"
#include "reference/shadow/caster.h"

namespace gnomon {

struct Silhouette {
  // For each triangle: 1 if it casts as it is wound, -1 if turned round, 0 if it does not cast.
  std::vector<std::int8_t> weights{};
  // From one welded vertex to another, the way the casting triangles run as the light sees them.
  // An edge is listed as often as its multiplicity says.
  std::vector<std::array<std::uint32_t, 2>> edges{};

  friend bool operator==(const Silhouette&, const Silhouette&) = default;
};

// `light` is finite and in the caster's space; w is 1, or 0 for a light at infinity.
// Without `every_triangle`, a solid leaves out those that an endless volume has no need of.
Silhouette FindSilhouette(const ShadowCaster& caster, const Vec4& light,
                          bool every_triangle = false);

// Finds one silhouette after another in the same memory. It neither orders the edges nor lists the
// weights, so for a mesh that stays as it is, its time depends mostly on the silhouette's length.
class SilhouetteSearch {
 public:
  // The edges of FindSilhouette, in another order. They are valid until the next call.
  std::span<const std::array<std::uint32_t, 2>> Find(const ShadowCaster& caster, const Vec4& light,
                                                     bool every_triangle = false);

  // Whether the triangle faced that light. It means nothing for one with a repeated corner.
  bool IsLit(const ShadowCaster& caster, std::uint32_t triangle) const {
    return facing_.IsLit(caster.topology->patches.place_of[triangle]);
  }

 private:
  Facing facing_;
  std::vector<DirectedEdge> terminator_;
  std::vector<std::array<std::uint32_t, 2>> edges_;
};

// The definition, which FindSilhouette equals: it asks SideOf of every triangle and sums every
// edge.
Silhouette FindSilhouettePlainly(const ShadowCaster& caster, const Vec4& light,
                                 bool every_triangle = false);

}  // namespace gnomon
