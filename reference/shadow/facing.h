// Which triangles face a light. Floats decide most of them, and only where an error bound allows
// it. SideOf decides the rest, so the answer is exact on every SIMD target.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/math/predicates.h"
#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"
#include "reference/shadow/patches.h"
#include "reference/shadow/positions.h"

namespace gnomon {

// A triangle whose plane holds the light counts as facing it. Otherwise a side would lie in that
// triangle, and the two would fight for depth.
inline bool FacesLight(std::span<const Vec3> positions, const Triangle& triangle,
                       const Vec4& light) {
  return SideOf(positions[triangle[0]], positions[triangle[1]], positions[triangle[2]], light) >= 0;
}

struct Facing {
  std::vector<std::uint64_t> words{};     // For each patch, a bit for each slot.
  std::vector<std::uint32_t> mixed{};     // The patches that may be partly lit.
  std::vector<std::uint32_t> doubtful{};  // The places that the floats left to SideOf.

  bool IsLit(std::uint32_t place) const { return (words[place / 64] >> place % 64 & 1) != 0; }
};

// A mesh that stays as it is has planes, whose bounds decide most patches at once. They cost more
// than a light does, so a pose has none, and each light goes to its vertices.
class FacingTest {
 public:
  // 64 planes, in fixed point, since reading them is what takes time. The magnitudes of a normal
  // sum to a unit, or less for a sliver, so that one error bound serves them all. A plane of zeros
  // decides nothing.
  struct alignas(64) Planes {
    using Coefficients = std::array<std::int16_t, Patches::kSize>;
    std::array<Coefficients, 4> of{};  // x, y, z, and the offset as a share of the reach.
  };

  // The least and the greatest of each coefficient, in each of 64 patches.
  struct Bounds {
    Planes least;
    Planes greatest;
  };

  FacingTest() = default;
  // The box holds the positions.
  FacingTest(const Vec3d& box_min, const Vec3d& box_max);

  void MakePlanes(const Patches& patches, const Positions& positions);

  // FacesLight for each place. The light's w is 0 or 1. Only the memory of `facing` is used again.
  void Run(const Patches& patches, const Positions& positions, const Vec4& light,
           Facing& facing) const;

 private:
  std::vector<Planes> planes_;
  std::vector<Bounds> bounds_;
  Vec3 origin_;       // Planes are measured from here, so a mesh far from 0 loses no precision.
  double reach_ = 1;  // No position is further from the origin along any axis.
};

}  // namespace gnomon
