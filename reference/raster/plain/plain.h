#pragma once

#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/plain/pipeline.h"

namespace gnomon {

// The definition of a draw: every triangle in order, every pixel of its box, one at a time.
void DrawPlain(const Pipeline& pipeline, Framebuffer& framebuffer);

}  // namespace gnomon
