// What becomes of a fragment, in the order of OpenGL 4.6, section 17.3, and EXT_depth_bounds_test.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "reference/raster/framebuffer.h"
#include "reference/raster/pipeline.h"
#include "reference/raster/setup.h"
#include "reference/raster/shade.h"

namespace gnomon {

// To the nearest of 256 levels, ties to even.
inline std::uint8_t ToUnorm8(double value) {
  return static_cast<std::uint8_t>(std::lrint(std::clamp(value, 0.0, 1.0) * 255));
}

void ProcessFragment(const Pipeline& pipeline, const SnappedTriangle& triangle,
                     const PieceShader& shader, int x, int y, Framebuffer& framebuffer);

}  // namespace gnomon
