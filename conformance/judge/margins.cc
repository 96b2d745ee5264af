#include "conformance/judge/margins.h"

#include <cstdint>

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
DrawRules WithGuardBand(DrawRules rules) {
  const auto [x, y, width, height] = rules.viewport;
  rules.viewport = {x - 2 * width, y - 2 * height, 5 * width, 5 * height};
  return rules;
}

void MarkTriangle(const Footprint& footprint, bool writes_stencil, const Rect& area,
                  std::span<Finding> findings) {
  const bool sliver = writes_stencil && footprint.facing_unsure();
  footprint.ForEachTouch(area, [&](int x, int y, Touch /*touch*/) {
    for (Finding& finding : findings) {
      PixelMark& mark = finding.marks.at(x, y);
      if (mark == PixelMark::kWrong && (sliver || footprint.OnMargin(x, y))) {
        mark = PixelMark::kMarginal;
      }
    }
  });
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
    const DrawRules guarded = WithGuardBand(rules);
    for (const DrawnTriangle& triangle : *triangles++) {
      if (triangle.bottom <= area.y || triangle.top >= area.bottom()) continue;
      for (const DrawRules* each : {&rules, &guarded}) {
        MarkTriangle(Footprint(geometry, triangle.id, *each, freedoms), rules.WritesStencil(), area,
                     findings);
      }
    }
  }
}

}  // namespace gnomon
