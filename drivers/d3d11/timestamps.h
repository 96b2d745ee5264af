#pragma once

#include <memory>

#include "drivers/common/device.h"
#include "drivers/d3d11/gpu.h"

namespace gnomon::d3d11 {

// Null if the device has no timestamps.
std::unique_ptr<TimerQuery> NewTimer(const Gpu& gpu);

}  // namespace gnomon::d3d11
