#include "drivers/vulkan/adapter.h"

#include <algorithm>
#include <stdexcept>

namespace gnomon::vulkan {
namespace {

std::uint32_t GraphicsQueueFamily(const InstanceFunctions& vk, const Adapter& adapter) {
  const auto families =
      Enumerate<VkQueueFamilyProperties>(vk.GetPhysicalDeviceQueueFamilyProperties, adapter.handle);
  for (std::uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0) return i;
  }
  throw std::runtime_error(std::string(adapter.properties.deviceName) + " has no graphics queue");
}

std::string Dotted(std::uint32_t version) {
  return std::to_string(version >> 22) + "." + std::to_string((version >> 12) & 0x3ff) + "." +
         std::to_string(version & 0xfff);
}

// Each vendor packs driverVersion in its own way, so the driver's own words come first.
std::string DriverVersion(const Instance& instance, const Adapter& adapter) {
  const InstanceFunctions& vk = instance.vk();
  const std::string api = "Vulkan " + Dotted(adapter.properties.apiVersion) + ", ";
  const auto extensions = Enumerate<VkExtensionProperties>(vk.EnumerateDeviceExtensionProperties,
                                                           adapter.handle, nullptr);
  if (instance.has_properties2() && Lists(extensions, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
    VkPhysicalDeviceDriverPropertiesKHR driver{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES_KHR,
        .driverID = VK_DRIVER_ID_MAX_ENUM};
    VkPhysicalDeviceProperties2KHR properties{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2_KHR, .pNext = &driver};
    vk.GetPhysicalDeviceProperties2KHR(adapter.handle, &properties);
    if (driver.driverInfo[0] != '\0') return api + driver.driverName + " " + driver.driverInfo;
  }
  return api + "driver " + Dotted(adapter.properties.driverVersion);
}

bool CanDrawTo(const InstanceFunctions& vk, VkPhysicalDevice device, DepthFormat format) {
  VkFormatProperties properties{};
  vk.GetPhysicalDeviceFormatProperties(device, ToVulkan(format), &properties);
  return (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0;
}

// Vulkan 1.0 has no format feature for copies, but does answer for a whole usage.
bool CanCopyFrom(const InstanceFunctions& vk, VkPhysicalDevice device, DepthFormat format) {
  VkImageFormatProperties properties{};
  return vk.GetPhysicalDeviceImageFormatProperties.pointer(
             device, ToVulkan(format), VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
             VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 0,
             &properties) == VK_SUCCESS;
}

DeviceProfile ProfileOf(const InstanceFunctions& vk, const Adapter& adapter) {
  const VkPhysicalDeviceLimits& limits = adapter.properties.limits;
  const bool d24 = CanDrawTo(vk, adapter.handle, DepthFormat::kD24S8);
  const bool d32 = CanDrawTo(vk, adapter.handle, DepthFormat::kD32FS8);
  if (!d24 && !d32) {
    throw std::runtime_error(std::string(adapter.properties.deviceName) +
                             " has neither D24_UNORM_S8_UINT nor D32_SFLOAT_S8_UINT");
  }
  const bool copies = (!d24 || CanCopyFrom(vk, adapter.handle, DepthFormat::kD24S8)) &&
                      (!d32 || CanCopyFrom(vk, adapter.handle, DepthFormat::kD32FS8));
  DeviceProfile profile{
      .api = Api::kVulkan,
      .subpixel_bits = static_cast<int>(limits.subPixelPrecisionBits),
      .depth_format = d24 ? DepthFormat::kD24S8 : DepthFormat::kD32FS8,
      .max_image_size = static_cast<int>(std::min(
          {limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight,
           limits.maxViewportDimensions[0], limits.maxViewportDimensions[1]})),
      .capabilities = {Capability::kTwoSidedStencil, Capability::kPerFaceStencilValues,
                       Capability::kScissor, Capability::kDepthBias, Capability::kIndex32},
      .subtexel_bits = static_cast<int>(limits.subTexelPrecisionBits)};
  for (const auto& [present, capability] : {
           std::pair{d24, Capability::kD24S8},
           std::pair{d32, Capability::kD32FS8},
           std::pair{copies, Capability::kDepthReadback},
           std::pair{copies, Capability::kStencilReadback},
           std::pair{adapter.features.depthClamp == VK_TRUE, Capability::kDepthClamp},
           std::pair{adapter.features.depthBounds == VK_TRUE, Capability::kDepthBounds},
       }) {
    if (present) profile.capabilities.insert(capability);
  }
  return profile;
}

}  // namespace

Adapter Examine(const Instance& instance, VkPhysicalDevice device) {
  const InstanceFunctions& vk = instance.vk();
  VkPhysicalDeviceFeatures offered{};
  vk.GetPhysicalDeviceFeatures(device, &offered);
  Adapter adapter{.handle = device,
                  .properties = instance.PropertiesOf(device),
                  .features = {.fullDrawIndexUint32 = offered.fullDrawIndexUint32,
                               .depthClamp = offered.depthClamp,
                               .depthBounds = offered.depthBounds}};
  vk.GetPhysicalDeviceMemoryProperties(device, &adapter.memory);
  adapter.queue_family = GraphicsQueueFamily(vk, adapter);
  adapter.timestamp_bits =
      Enumerate<VkQueueFamilyProperties>(vk.GetPhysicalDeviceQueueFamilyProperties,
                                         device)[adapter.queue_family]
          .timestampValidBits;
  adapter.driver_version = DriverVersion(instance, adapter);
  adapter.profile = ProfileOf(vk, adapter);
  return adapter;
}

}  // namespace gnomon::vulkan
