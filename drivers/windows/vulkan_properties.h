// The little of Vulkan 1.2's binary interface that names a device. MinGW has no Vulkan headers.
#pragma once

#include <array>
#include <cstdint>

namespace gnomon::windows {

// VkPhysicalDeviceDriverProperties.
struct VulkanDriver {
  std::uint32_t structure_type = 1000196000;
  void* next = nullptr;
  std::uint32_t id = 0;
  std::array<char, 256> name{};
  std::array<char, 256> info{};
  std::uint32_t conformance_version = 0;
};

// VkPhysicalDeviceProperties2.
struct VulkanDevice {
  static constexpr std::uint32_t kCpu = 4;

  std::uint32_t structure_type = 1000059001;
  VulkanDriver* next = nullptr;
  alignas(8) std::array<std::uint32_t, 4> versions_and_ids{};
  std::uint32_t type = 0;
  std::array<char, 256> name{};
  std::array<char, 268> before{};
  std::uint32_t subpixel_bits = 0;
  std::array<char, 276> after{};
};

}  // namespace gnomon::windows
