// What becomes of a fragment, in the order of OpenGL 4.6, section 17.3, and EXT_depth_bounds_test.
#pragma once

#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/plain/pipeline.h"
#include "reference/raster/plain/setup.h"
#include "reference/raster/plain/shade.h"

namespace gnomon {

void ProcessFragment(const Pipeline& pipeline, const SnappedTriangle& triangle,
                     const PieceShader& shader, int x, int y, Framebuffer& framebuffer);

}  // namespace gnomon
