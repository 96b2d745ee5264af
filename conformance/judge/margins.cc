#include "conformance/judge/margins.h"

#include <array>

#include "conformance/judge/footprint.h"

namespace gnomon {
namespace {

// The smallest rectangle that holds every wrong pixel.
Rect WrongArea(std::span<const Finding> findings) {
  Range<int> xs{kMaxImageSize, -1};
  Range<int> ys = xs;
  for (const Finding& finding : findings) {
    for (int y = 0; y < finding.marks.height; ++y) {
      for (int x = 0; x < finding.marks.width; ++x) {
        if (finding.marks.at(x, y) != PixelMark::kWrong) continue;
        xs = Hull(xs, {x, x});
        ys = Hull(ys, {y, y});
      }
    }
  }
  return {xs.lo, ys.lo, xs.hi + 1 - xs.lo, ys.hi + 1 - ys.lo};
}

// A device with a guard band cuts a triangle into other pieces than one that clips to the viewport.
// No API reports the band, so these sizes stand for all: the oracle's is 4, and the last all but
// never cuts.
constexpr std::array kGuardBands{1.0, 2.0, 4.0, 5.0, 1024.0};

void MarkTriangle(const Footprint& footprint, const DrawRules& rules, const Rect& area,
                  std::span<Finding> findings) {
  const DepthState& depth = rules.state.depth;
  const bool only_colors = !rules.WritesStencil() && !(depth.test && depth.write);
  const bool sliver = rules.WritesStencil() && footprint.facing_unsure();
  footprint.ForEachTouch(area, [&](int x, int y, Touch /*touch*/) {
    for (Finding& finding : findings) {
      if (only_colors && finding.plane != Plane::kColor) continue;
      PixelMark& mark = finding.marks.at(x, y);
      if (mark == PixelMark::kWrong && (sliver || footprint.OnMargin(x, y))) {
        mark = PixelMark::kMarginal;
      }
    }
  });
}

void MarkInEachBand(const Geometry& geometry, const DrawnTriangle& triangle, const DrawRules& rules,
                    const Freedoms& freedoms, const Rect& area, std::span<Finding> findings) {
  for (const double guard_band : kGuardBands) {
    const Footprint footprint(geometry, triangle.id, rules, freedoms, guard_band);
    // A wide band widens the error at the eye as much, and would excuse the whole image.
    if (footprint.through_eye() && guard_band > 1) return;
    MarkTriangle(footprint, rules, area, findings);
    if (!footprint.clipped()) return;
  }
}

}  // namespace

void MarkMargins(const Frame& frame, const DeviceProfile& profile, std::span<Finding> findings) {
  const Freedoms freedoms = FreedomsOf(profile, frame.target);
  const Geometry geometry = GeometryOf(frame, freedoms);
  const Rect area = WrongArea(findings);
  State state;
  auto triangles = geometry.draws.begin();
  std::size_t captures = 0;
  for (const Command& command : frame.commands) {
    if (const auto* set = std::get_if<SetState>(&command)) state = set->state;
    if (std::holds_alternative<Capture>(command)) ++captures;
    while (!findings.empty() && findings.front().capture < captures) findings = findings.subspan(1);
    if (findings.empty()) return;
    if (!std::holds_alternative<Draw>(command)) continue;

    const DrawRules rules = RulesOf(state, frame, freedoms);
    for (const DrawnTriangle& triangle : *triangles++) {
      if (triangle.bottom <= area.y || triangle.top >= area.bottom()) continue;
      MarkInEachBand(geometry, triangle, rules, freedoms, area, findings);
    }
  }
}

}  // namespace gnomon
