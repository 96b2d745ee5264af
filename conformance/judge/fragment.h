#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "conformance/judge/footprint.h"
#include "conformance/judge/geometry.h"
#include "conformance/judge/ranges.h"
#include "conformance/judge/rules.h"

namespace gnomon {

// A triangle as one draw drew it. With no rules it stands for a clear, or for an unknown triangle.
struct Drawn {
  const DrawRules* rules = nullptr;
  TriangleId triangle = 0;
  friend bool operator==(const Drawn&, const Drawn&) = default;
};

// What a triangle may put on one pixel.
struct Fragment {
  Drawn surface{};
  DepthRange depth{};
  ColorRange color{};
  const std::array<VertexId, 3>* corners = nullptr;
  Touch touch{};
  std::optional<Range<std::uint8_t>> references{};  // Those that its shader may have fetched.
  std::uint8_t cut_edges = 0;                       // As Footprint::cut_edges.
  std::int8_t sign = 1;
  bool facing_unsure = false;
  bool at_planes = false;
  bool may_lose_bias = false;
  bool may_vanish = false;        // By the near or the far plane, or in a crack.
  bool stray = false;             // A flaw adds it to its triangle's own fragment.
  bool may_be_discarded = false;  // By the alpha test, or by alpha to coverage.

  const DrawRules& rules() const { return *surface.rules; }
  bool SurelyCovers() const { return touch.near_edges == 0 && !may_vanish; }

  // False if it changes nothing, with these outcomes of its depth test. The draw takes shortcuts.
  bool MayWrite(const Outcomes& depth_test) const {
    if (depth_test.may_pass && (rules().depth_write || rules().WritesColor())) return true;
    const auto writes = [&](const StencilFace& face) {
      return (face.compare != Compare::kAlways && face.on_stencil_fail != StencilOp::kKeep) ||
             (depth_test.may_fail && face.on_depth_fail != StencilOp::kKeep) ||
             (depth_test.may_pass && face.on_pass != StencilOp::kKeep);
    };
    return writes(rules().FaceOf(sign)) || (facing_unsure && writes(rules().FaceOf(-sign)));
  }
};

// The boundary of a weighted sum of triangles, near one pixel. A triangle's signed coverage is the
// winding number of its edges, so the sum can change only as far as its near edges fail to cancel:
// wherever a device puts a shared edge, it puts it there for both triangles.
class NearBoundary {
 public:
  void Clear() { edges_.clear(); }

  void Add(const Fragment& fragment, int weight) {
    for (int i = 0; i < 3; ++i) {
      if (((fragment.touch.near_edges >> i) & 1) == 0) continue;
      const VertexId from = (*fragment.corners)[(i + 1) % 3];
      const VertexId to = (*fragment.corners)[(i + 2) % 3];
      const std::uint64_t ends = (std::uint64_t{std::min(from, to)} << 32) | std::max(from, to);
      const int step = from < to ? weight : -weight;
      const bool cut = ((fragment.cut_edges >> i) & 1) != 0;
      const auto edge = std::ranges::find_if(
          edges_, [&](const WeightedEdge& each) { return each.ends == ends && each.cut == cut; });
      if (edge == edges_.end()) {
        edges_.push_back({ends, cut, step});
        continue;
      }
      edge->weight += step;
      if (edge->weight == 0) {
        *edge = edges_.back();
        edges_.pop_back();
      }
    }
  }

  // How far the sum may lie from its value with no error.
  int Slack() const {
    int slack = 0;
    for (const WeightedEdge& edge : edges_) slack += std::abs(edge.weight);
    return slack;
  }

 private:
  struct WeightedEdge {
    std::uint64_t ends = 0;
    bool cut = false;  // Cut in one draw and whole in another, it is snapped at other ends.
    int weight = 0;
  };
  std::vector<WeightedEdge> edges_;
};

}  // namespace gnomon
