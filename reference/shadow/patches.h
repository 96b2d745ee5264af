// A mesh cut into patches of neighbouring triangles, whatever the order in which it lists them.
// Most edges are paired: one triangle runs along them forwards and one backwards, so they cancel
// unless exactly one faces the light. Each paired edge belongs to one patch, which holds both its
// triangles. A patch that is all lit or all unlit thus adds nothing to a silhouette, and any other
// needs only its own word of facing bits. The price is that a triangle at a rim is in several.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "reference/mesh/adjacency.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

// Twice an index into Adjacency::edges, plus 1 if it runs from Edge::to to Edge::from.
using DirectedEdge = std::uint32_t;

// A triangle's place is kSize times its patch, plus its slot there.
struct Patches {
  static constexpr std::size_t kSize = 64;
  static constexpr std::size_t kMostEdges = 3 * kSize / 2;
  static constexpr std::uint32_t kSpare = std::numeric_limits<std::uint32_t>::max();

  // For each corner and slot, where its x is among the welded vertices' floats. Spare slots come
  // last, and repeat the first.
  struct alignas(64) Corners {
    std::array<std::array<std::uint32_t, kSize>, 3> floats{};
  };

  // A spare edge has slot 0 on both sides, so it cancels.
  struct alignas(64) Edges {
    // Of the triangles that run forwards, and then of those that run backwards.
    std::array<std::array<std::uint8_t, kMostEdges>, 2> slots{};
    std::array<DirectedEdge, kMostEdges> forwards{};
  };

  std::vector<Corners> corners{};
  std::vector<Edges> edges{};
  std::vector<std::uint32_t> triangle_at{};  // For each place; or kSpare.
  // For each triangle, one of its places. One with a repeated corner has none, and gets 0.
  std::vector<std::uint32_t> place_of{};
  std::vector<std::uint32_t> unpaired{};  // The edges of no patch, in order.
};

// The triangles are between the adjacency's welded vertices. Takes linear time.
Patches CutIntoPatches(const Adjacency& adjacency, std::span<const Triangle> triangles);

}  // namespace gnomon
