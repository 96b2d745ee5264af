#pragma once

#include "reference/raster/framebuffer.h"
#include "reference/raster/pipeline.h"

namespace gnomon {

// The definition of a draw: every triangle in order, every pixel of its box, one at a time.
void DrawPlain(const Pipeline& pipeline, Framebuffer& framebuffer);

}  // namespace gnomon
