#pragma once

#include <cstdint>
#include <string>

#include "drivers/vulkan/instance.h"
#include "reference/frame/capabilities.h"

namespace gnomon::vulkan {

inline constexpr VkFormat kColorFormat = VK_FORMAT_R8G8B8A8_UNORM;

constexpr VkFormat ToVulkan(DepthFormat format) {
  switch (format) {
    case DepthFormat::kD24S8: return VK_FORMAT_D24_UNORM_S8_UINT;
    case DepthFormat::kD32FS8: return VK_FORMAT_D32_SFLOAT_S8_UINT;
    default: break;
  }
  return VK_FORMAT_UNDEFINED;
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

// Rejects a name that means nothing, and tells the loader where SwiftShader is if that is asked
// for. It must come before the instance.
void PrepareLoader(const std::string& name);

// The name is empty for the best physical device, its number from 0, or the name of a software
// implementation.
VkPhysicalDevice ChooseDevice(const Instance& instance, const std::string& name);

}  // namespace gnomon::vulkan
