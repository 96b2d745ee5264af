#pragma once

#include "drivers/d3d11/gpu.h"
#include "reference/frame/capabilities.h"

namespace gnomon::d3d11 {

DeviceProfile ProfileOf(const Gpu& gpu);

}  // namespace gnomon::d3d11
