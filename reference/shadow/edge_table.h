// Finds the edges that may be on a silhouette, 64 at a time. Most edges are paired: one triangle
// runs along them forwards and one backwards, so they cancel unless exactly one faces the light.
// The triangles of neighbouring edges lie in a few windows of 128 facing bits. A window fits in a
// register, where a byte shuffle looks up many bits at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "reference/mesh/adjacency.h"
#include "reference/shadow/facing.h"

namespace gnomon {

struct EdgeCandidates {
  // Bit i of each mask is for the edge first_edge + i.
  struct Block {
    std::size_t first_edge = 0;
    std::uint64_t members = 0;  // The paired edges that do not cancel, and all that are unpaired.
    std::uint64_t unpaired = 0;
    std::uint64_t forwards = 0;  // The paired edges whose forward triangle faces the light.
  };

  std::vector<Block> blocks{};  // In order.
  std::size_t count = 0;        // Of members.
};

class EdgeTable {
 public:
  static constexpr std::size_t kBlockSize = 64;
  static constexpr std::size_t kWindowSize = 128;

  // Where to find the facing bit of one triangle of each of a block's edges.
  struct alignas(64) Lookup {
    std::array<std::uint8_t, kBlockSize> window{};  // Counted among the block's windows.
    std::array<std::uint8_t, kBlockSize> bit{};     // Within that window.
  };

  struct Block {
    Lookup forward{};
    Lookup backward{};
  };

  struct Window {
    std::uint32_t index = 0;
    std::uint16_t bytes = 0;  // A bit for each byte in which the block looks something up.
  };

  struct Summary {
    std::uint64_t unpaired = 0;
    std::size_t window_count = 0;  // At most two for each edge.
  };

  EdgeTable(const Adjacency& adjacency, std::size_t triangles);

  EdgeCandidates Candidates(const FacingBits& facing) const;

 private:
  std::vector<Block> blocks_;
  std::vector<Summary> summaries_;  // For each block.
  std::vector<Window> windows_;     // Those of each block in turn.
};

}  // namespace gnomon
