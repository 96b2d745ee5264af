#pragma once

#include <string>

#include "drivers/vulkan/logical_device.h"

namespace gnomon::vulkan {

// The path of the loaded ICD that drives the device, behind the loader and any layers. Empty if
// none owns up to it.
std::string IcdLibrary(const LogicalDevice& device);

}  // namespace gnomon::vulkan
