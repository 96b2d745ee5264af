#pragma once

#include <cstdint>
#include <string>

#include "drivers/vulkan/conversions.h"
#include "drivers/vulkan/extensions.h"
#include "reference/frame/capabilities.h"

namespace gnomon::vulkan {

// A physical device and what it can do.
struct Adapter {
  const InstanceFunctions* vk = nullptr;
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  VkPhysicalDeviceFeatures features{};  // Only those that frames use.
  Extensions extensions{};
  std::uint32_t queue_family = 0;
  std::uint32_t timestamp_bits = 0;  // Of that family.
  std::string driver_version{};
  DeviceProfile profile{};

  // Of optimally tiled images.
  bool Has(VkFormat format, VkFormatFeatureFlags feature) const;
  // All zero if there can be no such image. Vulkan 1.0 has no format feature for copies, but does
  // answer for a whole usage.
  VkImageFormatProperties LimitsOf(VkFormat format, VkImageUsageFlags usage,
                                   VkImageCreateFlags flags = 0) const;
};

// Throws if the device cannot draw with a stencil buffer.
Adapter Examine(const Instance& instance, VkPhysicalDevice device);

// Rejects a name that means nothing, and tells the loader where SwiftShader is if that is asked
// for. It must come before the instance.
void PrepareLoader(const std::string& name);

// The name is empty for the best physical device, its number from 0, or the name of a software
// implementation.
VkPhysicalDevice ChooseDevice(const Instance& instance, const std::string& name);

}  // namespace gnomon::vulkan
