#pragma once

#include <cstdint>
#include <functional>

#include "reference/frame/capabilities.h"
#include "reference/frame/frame.h"

namespace gnomon {

class ShaderTable;

enum class RasterPath : std::uint8_t {
  kTuned,  // SIMD and threads, for speed.
  kPlain,  // The definition: scalar, on one thread.
};

// A position in the target, in pixels from its top left corner.
struct WindowPosition {
  double x = 0;
  double y = 0;
};

struct RasterOptions {
  RasterPath path = RasterPath::kTuned;            // GNOMON_SIMD=plain overrides it.
  int threads = 0;                                 // 0 is GNOMON_THREADS, or one for each core.
  DepthFormat depth_format = DepthFormat::kD24S8;  // For a target that names none.
  // Moves each vertex before it is snapped to 1/256 pixel, to model a device that snaps otherwise.
  std::function<WindowPosition(WindowPosition)> snap{};
  // Null is the built-in table. A draw throws InputError if it calls a shader that this lacks.
  const ShaderTable* shaders = nullptr;

  SamplePatterns sample_positions = StandardSamplePatterns();
};

// The oracle with a device's own format and sample positions.
inline RasterOptions OptionsLike(const DeviceProfile& profile) {
  return {.depth_format = profile.depth_format, .sample_positions = profile.sample_positions};
}

}  // namespace gnomon
