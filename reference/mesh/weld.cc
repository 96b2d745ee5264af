#include "reference/mesh/weld.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace gnomon {
namespace {

std::uint32_t Hash(const Vec3& position) {
  // Adding zero turns -0 into 0, so equal positions have equal bits.
  const std::array<float, 3> key{position.x + 0.0F, position.y + 0.0F, position.z + 0.0F};
  return static_cast<std::uint32_t>(XXH3_64bits(key.data(), sizeof key));
}

}  // namespace

Welding Weld(std::span<const Vec3> positions) {
  // An open-addressed table of vertices, at most half full.
  constexpr std::uint32_t kFree = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> table(std::bit_ceil(2 * positions.size()), kFree);
  const std::size_t mask = table.size() - 1;

  Welding welding{.welded_of = std::vector<std::uint32_t>(positions.size())};
  welding.vertex_of.reserve(positions.size());
  // With the hashes known beforehand, the table's cache misses overlap.
  constexpr std::size_t kAhead = 16;
  std::vector<std::uint32_t> hashes(positions.size() + kAhead);
  std::ranges::transform(positions, hashes.begin(), Hash);
  for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
    __builtin_prefetch(&table[hashes[vertex + kAhead] & mask]);
    std::size_t slot = hashes[vertex] & mask;
    while (table[slot] != kFree && positions[table[slot]] != positions[vertex]) {
      slot = (slot + 1) & mask;
    }
    if (table[slot] == kFree) {
      table[slot] = vertex;
      welding.welded_of[vertex] = static_cast<std::uint32_t>(welding.vertex_of.size());
      welding.vertex_of.push_back(vertex);
    } else {
      welding.welded_of[vertex] = welding.welded_of[table[slot]];
    }
  }
  welding.vertex_of.shrink_to_fit();
  return welding;
}

}  // namespace gnomon
