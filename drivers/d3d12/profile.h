#pragma once

#include "drivers/d3d12/gpu.h"
#include "reference/frame/capabilities.h"

namespace gnomon::d3d12 {

DeviceProfile ProfileOf(Gpu& gpu);

}  // namespace gnomon::d3d12
