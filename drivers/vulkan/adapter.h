#pragma once

#include <cstdint>
#include <string>

#include "drivers/vulkan/instance.h"
#include "reference/frame/capabilities.h"

namespace gnomon::vulkan {

inline constexpr VkFormat kColorFormat = VK_FORMAT_R8G8B8A8_UNORM;

constexpr VkFormat ToVulkan(DepthFormat format) {
  return format == DepthFormat::kD24S8 ? VK_FORMAT_D24_UNORM_S8_UINT : VK_FORMAT_D32_SFLOAT_S8_UINT;
}

// A physical device and what it can do.
struct Adapter {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  VkPhysicalDeviceFeatures features{};  // Only those that frames use.
  std::uint32_t queue_family = 0;
  std::uint32_t timestamp_bits = 0;  // Of that family.
  std::string driver_version{};
  DeviceProfile profile{};
};

// Throws if the device cannot draw with a stencil buffer.
Adapter Examine(const Instance& instance, VkPhysicalDevice device);

}  // namespace gnomon::vulkan
