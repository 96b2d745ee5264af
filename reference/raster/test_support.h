#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <oneapi/tbb/global_control.h>

#include <cstdint>

#include "reference/frame/validate.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {

// On every SIMD target, and on several numbers of threads.
inline bool TunedEqualsPlainEverywhere(const Frame& frame) {
  // Without this, oneTBB would hold seven threads to the number of cores.
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 7);
  Validate(frame);
  const Captures plain = Rasterize(frame, {.path = RasterPath::kPlain});
  bool equal = true;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const int threads : {1, 2, 7}) {
      if (Rasterize(frame, {.threads = threads}) == plain) continue;
      ADD_FAILURE() << hwy::TargetName(target) << " differs on " << threads << " threads";
      equal = false;
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  return equal;
}

}  // namespace gnomon
