// Which triangles face a light. Bounds on 64 planes decide most blocks at once, and the planes
// themselves most other triangles, both in floats and only where an error bound allows it. SideOf
// decides the rest, so the answer is exact on every SIMD target.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/math/predicates.h"
#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

// A triangle whose plane holds the light counts as facing it. Otherwise a side would lie in that
// triangle, and the two would fight for depth.
inline bool FacesLight(std::span<const Vec3> positions, const Triangle& triangle,
                       const Vec4& light) {
  return SideOf(positions[triangle[0]], positions[triangle[1]], positions[triangle[2]], light) >= 0;
}

// Bit i % 64 of word i / 64 is for triangle i. A spare word at the end lets any be read as a pair.
using FacingBits = std::vector<std::uint64_t>;

class FacePlanes {
 public:
  // 64 planes. The magnitudes of a normal sum to 1, or less for a sliver, so that one error bound
  // serves them all. A plane of zeros decides nothing.
  struct alignas(64) Block {
    static constexpr std::size_t kSize = 64;
    std::array<float, kSize> x;
    std::array<float, kSize> y;
    std::array<float, kSize> z;
    std::array<float, kSize> offset;
  };

  // The least and the greatest of each coefficient, in each of 64 blocks.
  struct Bounds {
    Block least;
    Block greatest;
  };

  FacePlanes() = default;
  // The box holds the positions.
  FacePlanes(std::span<const Vec3> positions, std::span<const Triangle> triangles,
             const Vec3d& box_min, const Vec3d& box_max);

  // FacesLight of each of the triangles that the planes were made from, except that the bit of one
  // with a repeated corner means nothing. The light's w is 0 or 1.
  FacingBits Facing(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                    const Vec4& light) const;

 private:
  std::vector<Block> blocks_;
  std::vector<Bounds> bounds_;
  Vec3 origin_;       // Planes are measured from here, so a mesh far from 0 loses no precision.
  double reach_ = 0;  // No position is further from the origin along any axis.
};

// For each triangle, 1 if its bit is set, and otherwise `facing_away`.
std::vector<std::int8_t> WeightsOf(const FacingBits& facing, std::size_t triangles,
                                   std::int8_t facing_away);

}  // namespace gnomon
