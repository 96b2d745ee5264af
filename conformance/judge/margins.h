// The margin of a triangle: the pixels at which devices that are otherwise sound leave cracks and
// mishandle slivers.
#pragma once

#include <cstdint>
#include <vector>

#include "conformance/judge/footprint.h"
#include "conformance/judge/prepared_frame.h"

namespace gnomon {

using PixelMask = Image<std::uint8_t>;  // 1 for the pixels that belong to it, else 0.

// The smallest rectangle that holds the mask's pixels within the area.
Rect BoundsOf(const PixelMask& mask, const Rect& area);

// In reading order, with each pixel once.
std::vector<MarginalPixel> MarginOf(const PreparedFrame& prepared, const DrawRules& rules,
                                    TriangleId triangle, const Rect& area);

// Those of the pixels that lie on the margin of any triangle of the frame.
PixelMask OnAnyMargin(const PreparedFrame& prepared, const PixelMask& pixels);

}  // namespace gnomon
