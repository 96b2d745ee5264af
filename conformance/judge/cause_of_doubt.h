#pragma once

#include <cstddef>
#include <string_view>

#include "conformance/judge/margins.h"

namespace gnomon {

// Why a sound device may or may not leave a shadow at most of these pixels of a capture, and what
// to change in the scene. There is at least one pixel.
std::string_view CauseOfDoubt(const Frame& frame, const DeviceProfile& profile, std::size_t capture,
                              const PixelMask& pixels);

}  // namespace gnomon
