// GNOMON_SIMD and GNOMON_THREADS, which choose how the oracle runs and never what it gives.
#pragma once

#include <string>
#include <vector>

namespace gnomon {

struct RasterEnvironment {
  bool plain = false;
  int threads = 0;  // 0 is one for each core.
};

// The first call reads the variables, and holds the whole process to their SIMD target and number
// of threads. Every Rasterizer makes it. Throws InputError for a value that cannot be used.
const RasterEnvironment& ApplyRasterEnvironment();

// What GNOMON_SIMD may be in this build on this CPU: Highway's targets, best first, then "plain".
const std::vector<std::string>& SimdChoices();

}  // namespace gnomon
