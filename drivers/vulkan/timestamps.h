#pragma once

#include <functional>

#include "drivers/common/device.h"
#include "drivers/vulkan/logical_device.h"

namespace gnomon::vulkan {

// Null if the queue has no timestamps. `recording` gives the command buffer with no pass open, and
// `finish` runs it.
std::unique_ptr<TimerQuery> NewTimestamps(const LogicalDevice& device,
                                          std::function<VkCommandBuffer()> recording,
                                          std::function<void()> finish);

}  // namespace gnomon::vulkan
