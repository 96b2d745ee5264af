// The margin of a triangle: the pixels at which devices that are otherwise sound leave cracks and
// mishandle slivers.
#pragma once

#include <cstdint>
#include <vector>

#include "conformance/judge/footprint.h"
#include "conformance/judge/freedoms.h"
#include "conformance/judge/geometry.h"
#include "conformance/judge/rules.h"

namespace gnomon {

// What the judge works out about a frame before it looks at any pixel. The frame must outlive it.
struct PreparedFrame {
  PreparedFrame(const Frame& valid_frame, const DeviceProfile& profile)
      : frame(&valid_frame),
        freedoms(FreedomsOf(profile, valid_frame.target)),
        geometry(GeometryOf(valid_frame, freedoms)) {
    State state;
    for (const Command& command : valid_frame.commands) {
      if (const auto* set = std::get_if<SetState>(&command)) state = set->state;
      if (std::holds_alternative<Draw>(command)) rules.push_back(RulesOf(state, *frame, freedoms));
    }
  }

  const Frame* frame;
  Freedoms freedoms;
  Geometry geometry;
  std::vector<DrawRules> rules{};  // For each Draw command, in order.
};

using PixelMask = Image<std::uint8_t>;  // 1 for the pixels that belong to it, else 0.

// The smallest rectangle that holds the mask's pixels within the area.
Rect BoundsOf(const PixelMask& mask, const Rect& area);

// In reading order, with each pixel once.
std::vector<MarginalPixel> MarginOf(const PreparedFrame& prepared, const DrawRules& rules,
                                    TriangleId triangle, const Rect& area);

// Those of the pixels that lie on the margin of any triangle of the frame.
PixelMask OnAnyMargin(const PreparedFrame& prepared, const PixelMask& pixels);

}  // namespace gnomon
