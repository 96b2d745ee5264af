#pragma once

#include "drivers/vulkan/adapter.h"

namespace gnomon::vulkan {

// All but Capability::kWindow, which depends on the display. Throws if the device cannot draw with
// a stencil buffer.
DeviceProfile ProfileOf(const Adapter& adapter);

}  // namespace gnomon::vulkan
