#pragma once

namespace gnomon {

// Registers MEASURE/LOAD/IMPLEMENTATION for the measures `silhouette`, `adjacency`, `volume` and
// `lightmap`. Each runs on one thread, and builds its input only when it runs. A wrong answer gets
// an error and no figure.
void RegisterGeometryBenchmarks(bool with_ten_million);

}  // namespace gnomon
