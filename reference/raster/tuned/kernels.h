#pragma once

#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/tuned/piece.h"

namespace gnomon {

// Whether the vector set-up and Fill take into account every field that the state uses.
bool CanFill(const State& state);

// For any such draw: ProcessFragment on each covered pixel, a vector at a time unless it
// ShadesOneByOne.
void Fill(const BandWork& work, Framebuffer& framebuffer);

}  // namespace gnomon
