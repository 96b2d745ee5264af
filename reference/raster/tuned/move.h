// Copies and colour resolves, a row at a time and in threads.
#pragma once

#include "reference/frame/effects.h"
#include "reference/raster/plain/surface_store.h"

namespace gnomon {

// Whether it neither stretches nor mirrors a row, and takes one sample or averages colours.
bool MovesWholeRows(const Moving& moving);

// For such a move, gives the same bytes as SurfaceStore::Apply. Runs in the caller's oneTBB arena.
void MoveRows(const Moving& moving, SurfaceStore& surfaces);

}  // namespace gnomon
