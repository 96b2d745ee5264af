// What becomes of a fragment, in the order of OpenGL 4.6, section 17.3, and EXT_depth_bounds_test.
#pragma once

#include "reference/raster/framebuffer.h"
#include "reference/raster/pipeline.h"
#include "reference/raster/setup.h"
#include "reference/raster/shade.h"

namespace gnomon {

void ProcessFragment(const Pipeline& pipeline, const SnappedTriangle& triangle,
                     const PieceShader& shader, int x, int y, Framebuffer& framebuffer);

}  // namespace gnomon
