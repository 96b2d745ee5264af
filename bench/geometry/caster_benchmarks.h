// Each reports `triangles` a second. The light moves in every iteration, and so does a skinned
// load's pose. Skinning itself is not timed.
#pragma once

#include <benchmark/benchmark.h>

#include "bench/geometry/loads.h"
#include "bench/geometry/silhouette_finder.h"

namespace gnomon {

void TimeSilhouette(benchmark::State& state, const Load& load, MakeFinder make);
void TimeAdjacency(benchmark::State& state, const Load& load, MakeFinder make);
// From the light to vertices and indices, the silhouette included.
void TimeVolume(benchmark::State& state, const Load& load);

}  // namespace gnomon
