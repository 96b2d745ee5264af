#pragma once

#include <span>

#include "conformance/judge/ranges.h"

namespace gnomon {

// Holds what the table's Phong shader gives for any colour and varyings within these ranges.
ColorRange PhongBounds(const ColorRange& color, std::span<const Interval> varyings,
                       float shininess);

}  // namespace gnomon
