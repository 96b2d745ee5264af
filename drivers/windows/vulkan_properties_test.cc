#include "drivers/windows/vulkan_properties.h"

#include <gtest/gtest.h>
#include <vulkan/vulkan_core.h>

#include <bit>

namespace gnomon::windows {
namespace {

// The casts compile only if the sizes agree.
TEST(VulkanProperties, ADeviceIsLaidOutAsInVulkansHeader) {
  VulkanDriver driver;
  auto real = std::bit_cast<VkPhysicalDeviceProperties2>(VulkanDevice{.next = &driver});
  EXPECT_EQ(real.sType, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  EXPECT_EQ(real.pNext, &driver);

  real.properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU;
  real.properties.deviceName[0] = 'n';
  real.properties.limits.subPixelPrecisionBits = 7;
  const auto ours = std::bit_cast<VulkanDevice>(real);
  EXPECT_EQ(ours.type, VulkanDevice::kCpu);
  EXPECT_STREQ(ours.name.data(), "n");
  EXPECT_EQ(ours.subpixel_bits, 7);
}

TEST(VulkanProperties, ADriverIsLaidOutAsInVulkansHeader) {
  const auto real =
      std::bit_cast<VkPhysicalDeviceDriverProperties>(VulkanDriver{.name = {'n'}, .info = {'i'}});
  EXPECT_EQ(real.sType, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
  EXPECT_STREQ(real.driverName, "n");
  EXPECT_STREQ(real.driverInfo, "i");
}

}  // namespace
}  // namespace gnomon::windows
