// Pixel centres exactly on edges. Direct3D gives them to the top or left edge. OpenGL and Vulkan
// leave the side free, but give each to exactly one of two triangles that share the edge.
#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

void AddCounted(CaseList& list, const std::string& name, std::string purpose, Corners corners) {
  list.Add("ties." + name, std::move(purpose), [corners = std::move(corners)](FrameBuilder& b) {
    b.Add(kClearAll);
    b.state.stencil = kCount;
    b.Triangles(corners);
  });
}

Corners Fan(const Corner& hub, const Corners& rim) {
  Corners corners;
  for (std::size_t i = 0; i < rim.size(); ++i) {
    corners = corners + Corners{hub, rim[i], rim[(i + 1) % rim.size()]};
  }
  return corners;
}

// Quads side by side, whose shared edges run along a column or a row of centres.
Corners Strip(bool across) {
  Corners corners;
  for (int i = 0; i < 8; ++i) corners = corners + QuadCorners({7 * i + 4, 8, 7, 48});
  for (Corner& corner : corners) {
    if (corner.x > 4 && corner.x < 60) corner.x += 0.5F;
    if (!across) std::swap(corner.x, corner.y);
  }
  return corners;
}

// The square's edges run through columns and rows 8 and 48.
std::string TieRule(const Captures& captures) {
  const Image<std::uint8_t>& counts = captures.front().stencil;
  const auto owner = [](int first, int second, const char* one, const char* other) {
    if (first == second) return first == 0 ? "neither" : "both";
    return first != 0 ? one : other;
  };
  return fmt::format("Tie rule: {}-{}", owner(counts.at(20, 8), counts.at(20, 48), "top", "bottom"),
                     owner(counts.at(8, 20), counts.at(48, 20), "left", "right"));
}

}  // namespace

void AddTieCases(CaseList& list) {
  const Corners square =
      Fan({28, 28}, {{8.5F, 8.5F}, {8.5F, 48.5F}, {48.5F, 48.5F}, {48.5F, 8.5F}});
  AddCounted(list, "rule.square", "Centres on level and upright edges go as the API's rule allows.",
             square);
  list.last().remark = TieRule;
  AddCounted(list, "rule.diamond", "Centres on sloping edges go as the API's rule allows.",
             Fan({32, 32}, {{32, 7}, {7, 32}, {32, 57}, {57, 32}}));

  AddCounted(list, "shared.strip_across", "Upright shared edges through centres cover each once.",
             Strip(true));
  AddCounted(list, "shared.strip_down", "Level shared edges through centres cover each once.",
             Strip(false));
  AddCounted(list, "shared.fan", "The spokes of a fan through centres cover each once.",
             Fan({32, 32}, {{8, 8},
                            {8, 24},
                            {8, 40},
                            {8, 56},
                            {24, 56},
                            {40, 56},
                            {56, 56},
                            {56, 40},
                            {56, 24},
                            {56, 8},
                            {40, 8},
                            {24, 8}}));
  const Corner from{2.5F, 61.5F};
  const Corner to{56.5F, 31.5F};
  AddCounted(list, "shared.long_edge",
             "A shared edge of slope 5/9 leaves no centre on it uncovered.",
             {from, to, {14.5F, 49.5F}, to, from, {47.5F, 56.5F}});
  AddCounted(list, "shared.both_windings",
             "Neighbours of opposite winding cover a shared edge once.",
             {{8, 8}, {8, 56}, {56, 56}, {8, 8}, {56, 8}, {56, 56}});

  list.Add("ties.shared.fold", "Two triangles on one side of a shared edge agree on its centres.",
           [](FrameBuilder& b) {
             b.Add(kClearAll);
             b.state.color_mask = ColorMask::kNone;
             b.state.stencil = kCount;
             b.Triangles({{8, 8}, {8, 56}, {56, 56}});
             b.state.stencil.front.on_pass = StencilOp::kDecrementWrap;
             b.Triangles({{8, 8}, {56, 56}, {8, 32}});
           });
}

}  // namespace gnomon
