#pragma once

#include "drivers/common/device.h"

namespace gnomon::d3d9 {

inline constexpr int kMostSubpixelBits = 8;

// Direct3D 8 and 9 neither state nor report their sub-pixel precision, so it is measured: the
// finest grid, up to 8 bits, on which vertices stay where they are put. It is never less than the
// 4 bits that other APIs demand, so that a device cannot excuse itself.
int MeasureSubpixelBits(Device& device);

}  // namespace gnomon::d3d9
