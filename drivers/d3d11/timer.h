#pragma once

#include <memory>

#include "drivers/common/timer_query.h"
#include "drivers/d3d11/gpu.h"

namespace gnomon::d3d11 {

// Null if the device has no timestamps. It must not outlive the device.
std::unique_ptr<TimerQuery> NewTimer(const Gpu& gpu);

}  // namespace gnomon::d3d11
