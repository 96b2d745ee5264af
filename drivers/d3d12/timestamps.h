#pragma once

#include <memory>

#include "drivers/common/device.h"
#include "drivers/d3d12/gpu.h"

namespace gnomon::d3d12 {

// Null if the device has no timestamps.
std::unique_ptr<TimerQuery> NewTimer(Gpu& gpu);

}  // namespace gnomon::d3d12
