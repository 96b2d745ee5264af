// Faults that depend on where a triangle's vertices lie, or on how it finds them.
#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "conformance/cases/faults/listed.h"
#include "reference/frame/api_rules.h"
#include "reference/raster/plain/clip.h"

namespace gnomon {
namespace {

// In pixels from the viewport's centre, with y up, times w.
struct HeldCorner {
  double x = 0;
  double y = 0;
  double w = 0;
};
using HeldCorners = std::array<HeldCorner, 3>;

HeldCorners CornersOf(const Rewriter& r, const VertexFetch& fetch, std::size_t triangle) {
  const Rect viewport = ViewportOf(r.asked(), r.playback().bound());
  HeldCorners corners;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto [x, y, z, w] =
        Transform(r.asked().matrix, fetch.Position(fetch.VertexAt(3 * triangle + i)));
    corners[i] = {x * viewport.width / 2, y * viewport.height / 2, w};
  }
  return corners;
}

// Twice the signed area, times each corner's w.
double Determinant(const HeldCorners& corners) {
  const auto& [a, b, c] = corners;
  return a.x * (b.y * c.w - c.y * b.w) + b.x * (c.y * a.w - a.y * c.w) +
         c.x * (a.y * b.w - b.y * a.w);
}

// Draws the triangles that `is_hit` picks last, and with another state.
void Split(Rewriter& r, const Draw& draw, const State& when_hit,
           bool (*is_hit)(const HeldCorners&)) {
  const VertexFetch fetch(r.playback(), draw);
  std::vector<bool> hits(draw.count / 3);
  for (std::size_t i = 0; i < hits.size() && when_hit != r.asked(); ++i)
    hits[i] = is_hit(CornersOf(r, fetch, i));
  if (std::ranges::find(hits, true) == hits.end()) {
    r.Add(draw);
    return;
  }
  for (const bool hit : {false, true}) {
    std::vector<float> vertices;
    for (std::size_t i = 0; i < hits.size(); ++i) {
      if (hits[i] == hit) std::ranges::copy(r.Vertices(draw, i), std::back_inserter(vertices));
    }
    r.Add(hit ? when_hit : r.asked(), std::move(vertices));
  }
}

void HiddenTilesKeep(Rewriter& r, const Draw& draw) {
  State state = r.asked();
  state.stencil.front.on_depth_fail = state.stencil.back.on_depth_fail = StencilOp::kKeep;
  Split(r, draw, state, [](const HeldCorners& corners) {
    // The smallest triangle that holds a tile has twice its area.
    return std::abs(Determinant(corners)) >= 4 * 64 * corners[0].w * corners[1].w * corners[2].w;
  });
}

bool OverflowTurnsItOver(const HeldCorners& corners) {
  constexpr double kLimit = 0x1p31 / 256;
  HeldCorners cut = corners;
  bool overflows = false;
  for (HeldCorner& corner : cut) {
    if (corner.w < 0) return false;
    for (double* coordinate : {&corner.x, &corner.y}) {
      const bool fits = std::abs(*coordinate) < kLimit * corner.w;
      *coordinate = fits ? *coordinate / corner.w : -kLimit;
      overflows |= !fits;
    }
    corner.w = 1;
  }
  return overflows && Determinant(cut) * Determinant(corners) < 0;
}

void OverflowsFacing(Rewriter& r, const Draw& draw) {
  State state = r.asked();
  if (state.cull != CullMode::kNone || state.stencil.two_sided) {
    state.front_face =
        state.front_face == Winding::kClockwise ? Winding::kCounterClockwise : Winding::kClockwise;
  }
  Split(r, draw, state, OverflowTurnsItOver);
}

Frame CutsIndices(Frame frame) {
  const auto cut = [](BufferData& data) {
    if (auto* indices = std::get_if<std::vector<std::uint32_t>>(&data)) {
      for (std::uint32_t& index : *indices) index &= 0xffff;
    }
  };
  for (Buffer& buffer : frame.buffers) cut(buffer.data);
  for (Command& command : frame.commands) {
    if (auto* update = std::get_if<UpdateBuffer>(&command)) cut(update->data);
  }
  DropInvalidDraws(frame);
  return frame;
}

bool HasCenterOnEdge(const HeldCorners& corners, const Rect& viewport) {
  const auto is_center = [](double at) { return at - std::floor(at) == 0.5; };
  for (std::size_t i = 0; i < 3; ++i) {
    const HeldCorner& a = corners[i];
    const HeldCorner& b = corners[(i + 1) % 3];
    const double ax = a.x / a.w + viewport.width / 2.0;
    const double ay = a.y / a.w + viewport.height / 2.0;
    const double bx = b.x / b.w + viewport.width / 2.0;
    const double by = b.y / b.w + viewport.height / 2.0;
    if (ay == by && is_center(ay)) return true;
    for (int row = 0; row < viewport.height && ay != by; ++row) {
      const double y = row + 0.5;
      if ((y - ay) * (y - by) <= 0 && is_center(ax + (bx - ax) * (y - ay) / (by - ay))) return true;
    }
  }
  return false;
}

// Scales the triangle about its incentre, which moves each edge out by the same distance. False if
// it is in perspective or too thin for that.
bool Grow(const HeldCorners& corners, const VertexLayout& layout, std::span<float> vertices) {
  constexpr double kPixels = 1.0 / 64;
  const double w = corners[0].w;
  if (w <= 0 || corners[1].w != w || corners[2].w != w) return false;
  std::array<double, 3> sides{};
  for (std::size_t i = 0; i < 3; ++i) {
    const HeldCorner& from = corners[(i + 1) % 3];
    const HeldCorner& to = corners[(i + 2) % 3];
    sides[i] = std::sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y)) / w;
  }
  const double perimeter = sides[0] + sides[1] + sides[2];
  const double twice_area = std::abs(Determinant(corners)) / (w * w * w);
  if (twice_area <= perimeter) return false;
  for (int c = 0; c < layout.position_size; ++c) {
    const auto at = [&](std::size_t i) -> float& {
      return vertices[i * layout.stride + layout.position + c];
    };
    const double center = (sides[0] * at(0) + sides[1] * at(1) + sides[2] * at(2)) / perimeter;
    for (std::size_t i = 0; i < 3; ++i)
      at(i) += static_cast<float>((at(i) - center) * kPixels * perimeter / twice_area);
  }
  return true;
}

void BothCoverTheEdge(Rewriter& r, const Draw& draw) {
  const VertexFetch fetch(r.playback(), draw);
  std::vector<float> vertices;
  bool grown = false;
  for (std::size_t i = 0; i < draw.count / 3; ++i) {
    std::vector<float> triangle = r.Vertices(draw, i);
    const HeldCorners corners = CornersOf(r, fetch, i);
    grown |= r.playback().bound().samples == 1 &&
             HasCenterOnEdge(corners, ViewportOf(r.asked(), r.playback().bound())) &&
             Grow(corners, r.asked().layout, triangle);
    std::ranges::copy(triangle, std::back_inserter(vertices));
  }
  if (grown) {
    r.Add(r.asked(), std::move(vertices));
  } else {
    r.Add(draw);
  }
}

}  // namespace

std::vector<Fault> TriangleFaults() {
  return {
      {"F30", "A fragment skips its depth-fail operation when its whole 8x8 tile is hidden",
       OnEach<Draw>(HiddenTilesKeep),
       "A rewrite cannot pick tiles, so every triangle large enough to hold one skips it."},
      {"F38",
       "A projected coordinate that overflows 32 bits turns negative before facing is decided",
       OnEach<Draw>(OverflowsFacing),
       "Only the facing changes, and such triangles are drawn last."},
      {"F39", "Vertex indices are cut to 16 bits", CutsIndices},
      {"F40", "A pixel centre on a shared edge is covered by both triangles",
       OnEach<Draw>(BothCoverTheEdge),
       "Triangles with a centre on an edge grow by 1/64 pixel, unless thin or in perspective."},
  };
}

}  // namespace gnomon
