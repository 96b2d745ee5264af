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

// What the judge works out about a frame before it looks at any pixel. The arguments must outlive
// it.
struct PreparedFrame {
  PreparedFrame(const Frame& valid_frame, const DeviceProfile& device)
      : frame(&valid_frame),
        profile(&device),
        geometry(GeometryOf(valid_frame, FreedomsOf(device, valid_frame.target))) {
    Playback playback(valid_frame);
    for (const Command& command : valid_frame.commands) {
      playback.Apply(command);
      if (std::holds_alternative<Draw>(command)) rules.push_back(RulesOf(playback, device));
    }
  }

  const Frame* frame;
  const DeviceProfile* profile;
  Geometry geometry;
  std::vector<DrawRules> rules{};  // For each Draw command, in order.
};

using PixelMask = Image<std::uint8_t>;  // 1 for the pixels that belong to it, else 0.

// The smallest rectangle that holds the mask's pixels within the area.
Rect BoundsOf(const PixelMask& mask, const Rect& area);

// In reading order, with each pixel once.
std::vector<MarginalPixel> MarginOf(const PreparedFrame& prepared, const DrawRules& rules,
                                    TriangleId triangle, const Rect& area,
                                    const SampleOffset& offset = {});

// Those of the pixels that lie on the margin of any triangle of the frame.
PixelMask OnAnyMargin(const PreparedFrame& prepared, const PixelMask& pixels,
                      const SampleOffset& offset = {});

}  // namespace gnomon
