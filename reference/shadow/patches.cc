#include "reference/shadow/patches.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "reference/mesh/weld.h"

namespace gnomon {
namespace {

// Grows each patch breadth first, across the paired edges that no patch has yet. The next starts at
// the oldest rim, so the patches pack closely.
class PatchCutter {
 public:
  PatchCutter(const Adjacency& adjacency, std::span<const Triangle> triangles)
      : triangles_(triangles), nodes_(triangles.size()) {
    for (std::uint32_t edge = 0; edge < adjacency.edges.size(); ++edge) {
      const std::span<const EdgeUse> uses = adjacency.UsesOf(edge);
      if (uses.size() != 2 || uses[0].direction() == uses[1].direction()) {
        patches_.unpaired.push_back(edge);
        continue;
      }
      for (const int i : {0, 1}) {
        Node& node = nodes_[uses[i].triangle()];
        node.links[node.count++] = {uses[1 - i].triangle(),
                                    2 * edge + (uses[i].direction() < 0 ? 1 : 0)};
      }
    }
  }

  Patches Cut() && {
    const std::size_t expected = triangles_.size() / 48 + 1;
    patches_.corners.reserve(expected);
    patches_.edges.reserve(expected);
    patches_.triangle_at.reserve(expected * Patches::kSize);
    while (NextSeed() != Patches::kSpare) GrowPatch();
    patches_.place_of.reserve(nodes_.size());
    for (const Node& node : nodes_) {
      patches_.place_of.push_back(node.place == Patches::kSpare ? 0 : node.place);
    }
    return std::move(patches_);
  }

 private:
  struct Link {
    std::uint32_t neighbour = 0;
    DirectedEdge edge = 0;  // As this triangle runs.
  };

  struct alignas(32) Node {
    std::array<Link, 3> links{};  // Those that no patch has yet.
    std::uint32_t count = 0;
    std::uint32_t place = Patches::kSpare;  // The latest.
  };

  struct Growth {
    std::uint32_t first_place = 0;
    std::uint32_t size = 0;
    std::uint32_t edges = 0;
    std::array<std::uint32_t, Patches::kSize> members{};
  };

  // A triangle that lacks a place or still has links, or kSpare if there is none.
  std::uint32_t NextSeed() {
    while (!rim_.empty() && nodes_[rim_.front()].count == 0) rim_.pop_front();
    if (!rim_.empty()) return rim_.front();
    for (; unseen_ < nodes_.size(); ++unseen_) {
      if (nodes_[unseen_].place == Patches::kSpare && !HasRepeatedCorner(triangles_[unseen_])) {
        return unseen_;
      }
    }
    return Patches::kSpare;
  }

  // Takes each link of the slot's triangle for whose neighbour the patch has room. Few of its
  // choices could be predicted, so they are sums and not branches.
  void TakeLinks(std::uint32_t slot, Growth& growth, Patches::Edges& edges) {
    Node& node = nodes_[growth.members[slot]];
    const std::uint32_t count = std::exchange(node.count, 0);
    for (std::uint32_t i = 0; i < count; ++i) {
      const Link link = node.links[i];
      Node& other = nodes_[link.neighbour];
      // For a place outside the patch, the difference wraps or is large.
      const std::uint32_t other_slot = std::min(other.place - growth.first_place, growth.size);
      if (other_slot == Patches::kSize) {
        node.links[node.count++] = link;
        continue;
      }
      other.place = growth.first_place + other_slot;
      growth.members[other_slot] = link.neighbour;
      growth.size += other_slot == growth.size ? 1 : 0;

      const DirectedEdge back = link.edge ^ 1;
      const int twin = int{other.links[0].edge != back} << int{other.links[1].edge != back};
      other.links[twin] = other.links[--other.count];
      edges.slots[link.edge % 2][growth.edges] = slot;
      edges.slots[back % 2][growth.edges] = other_slot;
      edges.forwards[growth.edges++] = link.edge & back;
    }
  }

  void GrowPatch() {
    Growth growth{.first_place = static_cast<std::uint32_t>(patches_.triangle_at.size())};
    Patches::Edges& edges = patches_.edges.emplace_back();
    for (std::uint32_t slot = 0; slot < Patches::kSize; ++slot) {
      if (slot == growth.size) {
        const std::uint32_t seed = NextSeed();
        if (seed == Patches::kSpare) break;
        nodes_[seed].place = growth.first_place + slot;
        growth.members[growth.size++] = seed;
      }
      TakeLinks(slot, growth, edges);
    }
    Patches::Corners& corners = patches_.corners.emplace_back();
    for (std::uint32_t slot = 0; slot < Patches::kSize; ++slot) {
      const std::uint32_t triangle = growth.members[slot < growth.size ? slot : 0];
      patches_.triangle_at.push_back(slot < growth.size ? triangle : Patches::kSpare);
      for (int i = 0; i < 3; ++i) corners.floats[i][slot] = 3 * triangles_[triangle][i];
    }
    for (const std::uint32_t triangle : std::span(growth.members).first(growth.size)) {
      if (nodes_[triangle].count > 0) rim_.push_back(triangle);
    }
  }

  std::span<const Triangle> triangles_;
  std::vector<Node> nodes_;
  std::deque<std::uint32_t> rim_;
  std::uint32_t unseen_ = 0;  // Those before it have places.
  Patches patches_;
};

}  // namespace

Patches CutIntoPatches(const Adjacency& adjacency, std::span<const Triangle> triangles) {
  return PatchCutter(adjacency, triangles).Cut();
}

}  // namespace gnomon
