// The tuned path: triangles are set up in parallel and binned into bands of rows, and each band is
// filled by one thread in drawing order. It runs in the caller's oneTBB arena.
#pragma once

#include <cstdint>

#include "reference/raster/framebuffer.h"
#include "reference/raster/pipeline.h"

namespace gnomon {

// Gives the same bytes as DrawPlain.
void DrawTuned(const Pipeline& pipeline, Framebuffer& framebuffer);

// Whether all that the draw does is to add 1 or -1 to the stencil, with wrapping.
bool OnlyCounts(const Pipeline& pipeline);

// For a draw that only counts: adds to `counts`, which is laid out as the framebuffer's planes.
void CountWide(const Pipeline& pipeline, const Framebuffer& framebuffer,
               Image<std::int32_t>& counts);

}  // namespace gnomon
