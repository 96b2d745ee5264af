#pragma once

#include <memory>

#include "drivers/common/device.h"
#include "drivers/vulkan/adapter.h"

namespace gnomon::vulkan {

// The replay has a VkDevice of its own. The instance and the adapter must outlive it.
std::unique_ptr<Replay> LoadFrame(Instance& instance, const Adapter& adapter, const Frame& frame);

}  // namespace gnomon::vulkan
