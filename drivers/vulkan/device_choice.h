// What --device means: nothing for the best physical device, its number from 0, or the name of a
// software implementation.
#pragma once

#include <string>

#include "drivers/vulkan/instance.h"

namespace gnomon::vulkan {

// Rejects a name that means nothing, and tells the loader where SwiftShader is if that is asked
// for. It must come before the instance.
void PrepareLoader(const std::string& name);

VkPhysicalDevice ChooseDevice(const Instance& instance, const std::string& name);

}  // namespace gnomon::vulkan
