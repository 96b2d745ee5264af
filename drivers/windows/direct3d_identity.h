#pragma once

#include <windows.h>

#include <optional>
#include <string>

#include "drivers/protocol/device_info.h"
#include "drivers/windows/vulkan_layers.h"

namespace gnomon::windows {

// All but the profile. `adapter` and `version` are what the library `direct3d` claims. Wine's own
// and layers make those up, so what really draws is named too, and so is the build of a user's
// DLLs.
DeviceInfo IdentifyDirect3d(HMODULE direct3d, const std::string& adapter,
                            const std::string& version, const std::optional<VulkanLayer>& layer);

}  // namespace gnomon::windows
