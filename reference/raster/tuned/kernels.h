#pragma once

#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/tuned/piece.h"

namespace gnomon {

// For any draw: ProcessFragment on each covered pixel, a vector at a time unless it ShadesOneByOne.
void Fill(const BandWork& work, Framebuffer& framebuffer);

}  // namespace gnomon
